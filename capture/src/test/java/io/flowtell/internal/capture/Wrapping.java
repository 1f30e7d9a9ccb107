package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.Headers.hex;
import static io.flowtell.internal.capture.Headers.join;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One way to carry an IP packet in a frame. Headers are written in hex, where {@code TYPE}, {@code PPP} and {@code LEN+8}
 * stand for the packet's EtherType, its PPP protocol and its length plus 8.
 *
 * @param layer what tshark's list of a frame's protocols must contain
 */
public record Wrapping(String name, String layer, int linkType, UnaryOperator<byte[]> wrap) {
    public static final String MACS = "020000000002 020000000001 ";
    static final String ETHERNET = MACS + "TYPE";
    static final String SNAP = " aaaa03 000000 TYPE";
    static final String STATIONS = " 0000 " + MACS + "020000000003 0000 ";
    static final String RADIOTAP = "0000 0800 00000000 ";

    public static final List<Wrapping> LINKS = List.of(
            link("Ethernet", "eth", 1, ETHERNET),
            link("SLL", "sll", 113, "0000 0001 0006 0200000000010000 TYPE"),
            link("SLL with a VLAN", "vlan", 113, "0000 0001 0006 0200000000010000 8100 0007 TYPE"),
            link("SLL with LLC", "llc", 113, "0000 0001 0006 0200000000010000 0004" + SNAP),
            link("SLL2", "sll", 276, "TYPE 0000 00000002 0001 00 06 0200000000010000"),
            link("raw", "raw", 101, ""),
            link("raw as 12", "raw", 12, ""),
            link("raw as 14", "raw", 14, ""),
            new Wrapping("BSD loopback", "null", 0, ip -> join(hex(isIpv6(ip) ? "1e000000" : "02000000"), ip)),
            new Wrapping("big-endian loopback", "null", 0, ip -> join(hex(isIpv6(ip) ? "0000001c" : "00000002"), ip)),
            new Wrapping("OpenBSD loopback", "null", 108, ip -> join(hex(isIpv6(ip) ? "00000018" : "00000002"), ip)),
            link("PPP", "ppp", 9, "ff03 00PPP"),
            link("PPP without an address", "ppp", 9, "00PPP"),
            link("PPP with a short protocol", "ppp", 9, "PPP"),
            link("PPP in HDLC", "ppp", 50, "ff03 00PPP"),
            link("PPP with a direction", "ppp", 204, "01 ff03 00PPP"),
            link("PPP with MPLS", "mpls", 9, "ff03 0281 00010140"),
            link("PPPoE as the link", "pppoes", 51, "1100 0007 LEN+2 00PPP"),
            link("Cisco HDLC", "chdlc", 104, "0f00 TYPE"),
            link("Cisco HDLC as PPP", "chdlc", 50, "8f00 TYPE"),
            link("FDDI", "fddi", 10, "50" + MACS + SNAP),
            new Wrapping("little-endian NFLOG", "nflog", 239, ip -> nflog(ip, "0500 0a00 00000000 %04x 0900", true)),
            new Wrapping("big-endian NFLOG", "nflog", 239, ip -> nflog(ip, "0005 000a 00000000 %04x 0009", false)),
            link("802.11", "wlan", 105, "0801" + STATIONS + SNAP),
            link("802.11 with QoS", "wlan", 105, "8801" + STATIONS + "0000" + SNAP),
            link("802.11 with HT control", "wlan", 105, "8881" + STATIONS + "0000 00000000" + SNAP),
            link("802.11 with four addresses", "wlan", 105, "8803" + STATIONS + "020000000004 0000" + SNAP),
            link("802.11 aggregate", "wlan", 105, "8801" + STATIONS + "8000" + MACS + "LEN+8" + SNAP),
            link("radiotap", "radiotap", 127, RADIOTAP + "0801" + STATIONS + SNAP),
            link(
                    "radiotap with padding",
                    "radiotap",
                    127,
                    "0000 0900 02000000 20 8801" + STATIONS + "0000 0000" + SNAP),
            link(
                    "radiotap with two bitmaps and a timer",
                    "radiotap",
                    127,
                    "0000 1900 03000080 00000000 00000000 4040404040404040 20 8801" + STATIONS + "0000 0000" + SNAP),
            link("PPI", "ppi", 192, "0000 0800 69000000 0801" + STATIONS + SNAP));

    public static final List<Wrapping> TAGS = List.of(
            tag("VLAN", "vlan", "8100 0007 TYPE"),
            tag("QinQ", "ieee8021ad", "88a8 0007 8100 0008 TYPE"),
            tag("old QinQ", "vlan", "9100 0007 8100 0008 TYPE"),
            tag("LLC and SNAP", "llc", "05dc" + SNAP),
            tag("MPLS", "mpls", "8847 00010140"),
            tag("multicast MPLS, two labels", "mpls", "8848 00010040 00011140"),
            tag("pseudowire", "pwethcw", "8847 00010140 00000000 02ffffffff02 02ffffffff01 TYPE"),
            tag("pseudowire without a control word", "mpls", "8847 00010140 00000c000002 00000c000001 TYPE"),
            tag("PPPoE", "pppoes", "8864 1100 0007 LEN+2 00PPP"),
            tag("PPPoE in a VLAN", "pppoes", "8100 0007 8864 1100 0007 LEN+2 00PPP"),
            tag("backbone bridge", "ieee8021ah", "88e7 00000007" + ETHERNET),
            tag("FabricPath", "cfp", "8903 0060" + ETHERNET),
            tag("VN-Tag", "vntag", "8926 00000007 TYPE"));

    public static final List<Wrapping> TUNNELS = List.of(
            new Wrapping("IP in IPv4", "ip:ip", 1, ip -> Headers.ethernet(outer(isIpv6(ip) ? 41 : 4, ip))),
            new Wrapping(
                    "IP in IPv6",
                    "ipv6:ip",
                    1,
                    ip -> Headers.ethernet(Headers.ip("2001:db8:f::1", "2001:db8:f::2", isIpv6(ip) ? 41 : 4, ip))),
            overIp("MPLS in IP", "mpls", 137, "00010140"),
            overIp("GRE", "gre", 47, "0000 TYPE"),
            overIp("GRE with every field", "gre", 47, "b000 TYPE 00000000 00000007 00000001"),
            overIp("NVGRE", "gre:eth", 47, "2000 6558 00000700" + ETHERNET),
            overIp("PPTP", "gre:ppp", 47, "3081 880b LEN+4 0007 00000001 00000001 ff03 00PPP"),
            overIp("ERSPAN I", "erspan", 47, "0000 88be" + ETHERNET),
            overIp("ERSPAN II", "erspan", 47, "1000 88be 00000001 10000001 00000000" + ETHERNET),
            overIp("ERSPAN III", "erspan", 47, "1000 22eb 00000001 20000001 00000000 00000000" + ETHERNET),
            overIp(
                    "ERSPAN III with a subheader",
                    "erspan",
                    47,
                    "0000 22eb 20000001 00000000 00000001 0c00000000000000" + ETHERNET),
            overUdp("VXLAN", "vxlan", 4789, "08000000 00000700" + ETHERNET),
            overUdp("VXLAN on Linux's port", "vxlan", 8472, "08000000 00000700" + ETHERNET),
            overUdp("Geneve", "geneve", 6081, "0000 6558 00000700" + ETHERNET),
            overUdp("Geneve with an option", "geneve", 6081, "0200 TYPE 00000700 ffff0101 00000000"),
            overUdp("GTP-U", "gtp", 2152, "30ff LEN+0 00000007"),
            overUdp("GTP-U with a sequence number", "gtp", 2152, "32ff LEN+4 00000007 0001 00 00"),
            overUdp("GTP-U with extensions", "gtp", 2152, "34ff LEN+12 00000007 0000 00 85 01 1009 40 01 0868 00"),
            overUdp("GRE in UDP", "gre", 4754, "0000 TYPE"),
            overUdp("MPLS in UDP", "mpls", 6635, "00010140"),
            overUdp("pseudowire in UDP", "pwethcw", 6635, "00010140 00000000 02ffffffff02 02ffffffff01 TYPE"),
            overUdp("CAPWAP", "capwap", 5247, "00100200 00000000" + ETHERNET),
            overUdp("CAPWAP with 802.11", "wlan", 5247, "00100300 00000000 0108" + STATIONS + SNAP));

    public static List<Wrapping> all() {
        return Stream.of(LINKS, TAGS, TUNNELS).flatMap(List::stream).toList();
    }

    public static Wrapping named(String name) {
        return all().stream()
                .filter(wrapping -> wrapping.name.equals(name))
                .findFirst()
                .orElseThrow();
    }

    public TestPacket around(byte[] ip) {
        return TestPacket.of(linkType, wrap.apply(ip));
    }

    /** A tunnel's outer IP packet, which can be wrapped or fragmented in turn. */
    public byte[] outerIp(byte[] ip) {
        byte[] frame = wrap.apply(ip);
        return Arrays.copyOfRange(frame, 14, frame.length);
    }

    @Override
    public String toString() {
        return name;
    }

    /** Between a tunnel's endpoints. */
    public static byte[] outer(int protocol, byte[] payload) {
        return Headers.ip("203.0.113.1", "203.0.113.2", protocol, payload);
    }

    public static byte[] prefix(String header, byte[] ip) {
        String filled = Pattern.compile("LEN\\+([0-9]+)")
                .matcher(header)
                .replaceAll(extra -> "%04x".formatted(ip.length + Integer.parseInt(extra.group(1))))
                .replace("TYPE", isIpv6(ip) ? "86dd" : "0800")
                .replace("PPP", isIpv6(ip) ? "57" : "21");
        return join(hex(filled), ip);
    }

    static Wrapping link(String name, String layer, int linkType, String header) {
        return new Wrapping(name, layer, linkType, ip -> prefix(header, ip));
    }

    private static Wrapping tag(String name, String layer, String header) {
        return link(name, layer, LinkType.ETHERNET, MACS + header);
    }

    private static Wrapping overIp(String name, String layer, int protocol, String header) {
        return new Wrapping(name, layer, 1, ip -> Headers.ethernet(outer(protocol, prefix(header, ip))));
    }

    private static Wrapping overUdp(String name, String layer, int port, String header) {
        return new Wrapping(
                name, layer, 1, ip -> Headers.ethernet(outer(17, Headers.udp(50_000, port, prefix(header, ip)))));
    }

    private static byte[] nflog(byte[] ip, String attributes, boolean littleEndian) {
        char length = (char) (ip.length + 4);
        int field = littleEndian ? Character.reverseBytes(length) : length;
        return join(
                hex(isIpv6(ip) ? "0a000000" : "02000000"),
                hex(attributes.formatted(field)),
                ip,
                new byte[-ip.length & 3]);
    }

    private static boolean isIpv6(byte[] ip) {
        return ip[0] >> 4 == 6;
    }
}
