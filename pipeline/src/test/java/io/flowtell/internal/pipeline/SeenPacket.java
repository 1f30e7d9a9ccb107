package io.flowtell.internal.pipeline;

import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.TestData;
import io.flowtell.internal.capture.TestPacket;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;

/** What the statistics read of a TCP or UDP packet. */
record SeenPacket(
        long micros,
        String source,
        int sourcePort,
        String destination,
        int destinationPort,
        int protocol,
        int ipLength,
        int header,
        int payload,
        int flags,
        int window) {
    private static final List<String> FIELDS = List.of(
            "frame.time_epoch",
            "ip.src",
            "ip.dst",
            "ip.len",
            "ipv6.src",
            "ipv6.dst",
            "ipv6.plen",
            "tcp.srcport",
            "tcp.dstport",
            "tcp.hdr_len",
            "tcp.len",
            "tcp.flags",
            "tcp.window_size_value",
            "udp.srcport",
            "udp.dstport",
            "udp.length");

    static SeenPacket of(TestPacket frame) {
        Packet packet = frame.decode();
        boolean tcp = packet.protocol() == IpProtocol.TCP;
        ByteBuffer bytes = ByteBuffer.wrap(frame.bytes());
        return new SeenPacket(
                frame.timestampNs() / 1000,
                Headers.address(packet.isIpv6(), packet.sourceHigh(), packet.sourceLow())
                        .getHostAddress(),
                packet.sourcePort(),
                Headers.address(packet.isIpv6(), packet.destinationHigh(), packet.destinationLow())
                        .getHostAddress(),
                packet.destinationPort(),
                packet.protocol(),
                packet.ipLength(),
                packet.ipLength() - packet.ipHeaderLength() - packet.payloadLength(),
                packet.payloadLength(),
                packet.tcpFlags(),
                tcp ? bytes.getChar(packet.transportOffset() + 14) : 0);
    }

    /** For a capture without fragments or tunnels. */
    static List<SeenPacket> byTshark(Path capture) {
        List<String> command = new ArrayList<>(List.of(
                "tshark", "-n", "-r", capture.toString(), "-Y", "(tcp || udp) && !icmp && !icmpv6", "-Tfields"));
        FIELDS.forEach(field -> command.add("-e" + field));
        return TestData.run(command.toArray(String[]::new)).stream()
                .map(line -> parse(List.of(line.split("\t", -1))))
                .toList();
    }

    static String endpoint(String address, Object port) {
        return InetAddress.ofLiteral(address).getHostAddress() + " " + port;
    }

    /** The same for both directions. */
    static String tuple(String endpoint, String other, Object protocol) {
        return new TreeSet<>(List.of(endpoint, other)) + " " + protocol;
    }

    String sender() {
        return endpoint(source, sourcePort);
    }

    String tuple() {
        return tuple(sender(), endpoint(destination, destinationPort), protocol);
    }

    SeenPacket at(long otherMicros) {
        return new SeenPacket(
                otherMicros,
                source,
                sourcePort,
                destination,
                destinationPort,
                protocol,
                ipLength,
                header,
                payload,
                flags,
                window);
    }

    private static SeenPacket parse(List<String> values) {
        Function<String, String> text = field -> values.get(FIELDS.indexOf(field));
        Function<String, Integer> number = text.andThen(value -> value.isEmpty() ? 0 : Integer.decode(value));
        String ip = text.apply("ip.src").isEmpty() ? "ipv6" : "ip";
        boolean tcp = !text.apply("tcp.srcport").isEmpty();
        return new SeenPacket(
                new BigDecimal(text.apply("frame.time_epoch")).movePointRight(6).longValue(),
                text.apply(ip + ".src"),
                number.apply(tcp ? "tcp.srcport" : "udp.srcport"),
                text.apply(ip + ".dst"),
                number.apply(tcp ? "tcp.dstport" : "udp.dstport"),
                tcp ? IpProtocol.TCP : IpProtocol.UDP,
                ip.equals("ip") ? number.apply("ip.len") : 40 + number.apply("ipv6.plen"),
                tcp ? number.apply("tcp.hdr_len") : 8,
                tcp ? number.apply("tcp.len") : number.apply("udp.length") - 8,
                number.apply("tcp.flags") & 0xFF,
                number.apply("tcp.window_size_value"));
    }
}
