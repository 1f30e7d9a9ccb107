package io.flowtell.internal.capture;

import java.math.BigDecimal;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** What both Flowtell and tshark can say about a packet. */
record Dissection(
        long timestampNs,
        InetAddress source,
        InetAddress destination,
        int protocol,
        int sourcePort,
        int destinationPort,
        int ipLength,
        int payloadLength,
        int tcpFlags,
        int mss) {
    private static final List<String> FIELDS = List.of(
            "frame.time_epoch",
            "ip.src",
            "ip.dst",
            "ip.proto",
            "ip.len",
            "ip.hdr_len",
            "ipv6.src",
            "ipv6.dst",
            "ipv6.nxt",
            "ipv6.plen",
            "tcp.srcport",
            "tcp.dstport",
            "tcp.len",
            "tcp.flags",
            "tcp.options.mss_val",
            "udp.srcport",
            "udp.dstport",
            "udp.length");

    static Dissection of(TestPacket frame) {
        Packet packet = frame.decode();
        return new Dissection(
                frame.timestampNs(),
                Headers.address(packet.isIpv6(), packet.sourceHigh(), packet.sourceLow()),
                Headers.address(packet.isIpv6(), packet.destinationHigh(), packet.destinationLow()),
                packet.protocol(),
                packet.sourcePort(),
                packet.destinationPort(),
                packet.ipLength(),
                packet.payloadLength(),
                packet.tcpFlags(),
                packet.mss());
    }

    /** For a capture of TCP, UDP and ICMP without IPv6 extension headers. */
    static List<Dissection> byTshark(Path capture) {
        List<String> command =
                new ArrayList<>(List.of("tshark", "-n", "-r", capture.toString(), "-Tfields", "-Eoccurrence=f"));
        FIELDS.forEach(field -> command.add("-e" + field));
        return TestData.run(command.toArray(String[]::new)).stream()
                .map(Dissection::parse)
                .toList();
    }

    /** Without the time, which two capturing programs each take for themselves. */
    Dissection untimed() {
        return new Dissection(
                0, source, destination, protocol, sourcePort, destinationPort, ipLength, payloadLength, tcpFlags, mss);
    }

    private static Dissection parse(String line) {
        String[] values = line.split("\t", -1);
        Function<String, String> text = field -> values[FIELDS.indexOf(field)];
        Function<String, Integer> number = text.andThen(value -> value.isEmpty() ? 0 : Integer.decode(value));
        boolean ipv6 = text.apply("ip.src").isEmpty();
        int protocol = number.apply(ipv6 ? "ipv6.nxt" : "ip.proto");
        int ipLength = ipv6 ? 40 + number.apply("ipv6.plen") : number.apply("ip.len");
        boolean ports = protocol == 6 || protocol == 17;
        String transport = protocol == 6 ? "tcp" : "udp";
        int payloadLength = switch (protocol) {
            case 6 -> number.apply("tcp.len");
            case 17 -> number.apply("udp.length") - 8;
            default -> ipLength - (ipv6 ? 40 : number.apply("ip.hdr_len")) - 8;
        };
        return new Dissection(
                new BigDecimal(text.apply("frame.time_epoch")).movePointRight(9).longValueExact(),
                InetAddress.ofLiteral(text.apply(ipv6 ? "ipv6.src" : "ip.src")),
                InetAddress.ofLiteral(text.apply(ipv6 ? "ipv6.dst" : "ip.dst")),
                protocol,
                ports ? number.apply(transport + ".srcport") : 0,
                ports ? number.apply(transport + ".dstport") : 0,
                ipLength,
                payloadLength,
                number.apply("tcp.flags") & 0xFF,
                number.apply("tcp.options.mss_val"));
    }
}
