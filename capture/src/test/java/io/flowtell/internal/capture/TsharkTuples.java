package io.flowtell.internal.capture;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** The innermost TCP or UDP 5-tuple of each frame, as tshark sees it. Headers quoted in ICMP errors do not count. */
public final class TsharkTuples {
    private static final List<String> LAYERS = List.of("ip", "ipv6", "tcp", "udp");

    /** The tuple is empty if the innermost IP header is followed by neither TCP nor UDP */
    public record Row(String protocols, String tuple) {}

    private TsharkTuples() {}

    public static List<Row> of(Path capture, String... options) {
        List<String> command = new ArrayList<>(List.of("tshark", "-n", "-r", capture.toString(), "-Tfields"));
        command.addAll(List.of(options));
        // tshark numbers the custom blocks of pcapng as frames too.
        command.add("-Yframe.encap_type");
        Stream.of("ip.defragment", "ipv6.defragment", "tcp.desegment_tcp_streams", "tcp.analyze_sequence_numbers")
                .forEach(preference -> command.add("-o" + preference + ":FALSE"));
        Stream.of(
                        "ip.src",
                        "ip.dst",
                        "ipv6.src",
                        "ipv6.dst",
                        "tcp.srcport",
                        "tcp.dstport",
                        "udp.srcport",
                        "udp.dstport",
                        "frame.protocols")
                .forEach(field -> command.add("-e" + field));
        return TestData.run(command.toArray(String[]::new)).stream()
                .map(TsharkTuples::parse)
                .toList();
    }

    /** The same for both directions. */
    public static String tuple(int protocol, String one, String other) {
        return IpProtocol.name(protocol) + " " + (one.compareTo(other) < 0 ? one + " " + other : other + " " + one);
    }

    private static Row parse(String line) {
        String[] fields = line.split("\t", -1);
        List<Iterator<String>> values = Stream.of(fields)
                .map(field -> Stream.of(field.split(",", -1))
                        .filter(value -> !value.isEmpty())
                        .iterator())
                .toList();
        String source = "";
        String destination = "";
        String tuple = "";
        for (String protocol : fields[8].split(":", -1)) {
            if (protocol.equals("icmp") || protocol.equals("icmpv6")) {
                break;
            }
            int layer = LAYERS.indexOf(protocol);
            if (layer < 0 || !values.get(2 * layer + 1).hasNext()) {
                continue;
            }
            String from = values.get(2 * layer).next();
            String to = values.get(2 * layer + 1).next();
            if (layer < 2) {
                source = from;
                destination = to;
                tuple = "";
            } else {
                tuple = tuple(
                        layer == 2 ? IpProtocol.TCP : IpProtocol.UDP,
                        endpoint(source, from),
                        endpoint(destination, to));
            }
        }
        return new Row(fields[8], tuple);
    }

    private static String endpoint(String host, String port) {
        byte[] address = InetAddress.ofLiteral(host).getAddress();
        ByteBuffer halves = ByteBuffer.allocate(16).put(16 - address.length, address);
        return Headers.endpoint(host.contains(":"), halves.getLong(), halves.getLong(), Integer.parseInt(port));
    }
}
