package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.TagDecoder.CUT;
import static io.flowtell.internal.capture.TagDecoder.NOT_IP;

/**
 * Finds the IP header that a tunnel carries. Methods return its offset, or the negative {@link SkipReason#code} of why
 * there is none. A port proves nothing, so each also checks the tunnel header's fixed bits.
 */
final class TunnelDecoder {
    private static final int IP_IN_IP = 4;
    private static final int IPV6_IN_IP = 41;
    private static final int GRE = 47;
    private static final int MPLS_IN_IP = 137;

    private static final int GTP_USER_PORT = 2152;
    private static final int TEREDO_PORT = 3544;
    private static final int GRE_PORT = 4754;
    private static final int VXLAN_PORT = 4789;
    private static final int CAPWAP_DATA_PORT = 5247;
    private static final int GENEVE_PORT = 6081;
    private static final int MPLS_PORT = 6635;
    private static final int LINUX_VXLAN_PORT = 8472;

    /** Every tunnel header here, with the start of what follows it, has this much. */
    private static final int LEAST_BYTES = 8;

    private static final int GRE_CHECKSUM = 0x8000;
    private static final int GRE_KEY = 0x2000;
    private static final int GRE_SEQUENCE = 0x1000;
    private static final int GRE_ACKNOWLEDGEMENT = 0x0080;
    private static final int GRE_ROUTING_AND_UNKNOWN_VERSIONS = 0x4006;
    private static final int GRE_PPTP_VERSION = 0x0001;
    private static final int ERSPAN_1_OR_2 = 0x88BE;
    private static final int ERSPAN_3 = 0x22EB;
    private static final int ERSPAN_3_IP_FRAME = 2;

    private static final int VXLAN_HAS_ID = 0x08;
    private static final int GTP_VERSION_1 = 0x30;
    private static final int GTP_OPTIONAL_FIELDS = 0x07;
    private static final int GTP_EXTENSIONS = 0x04;
    private static final int GTP_USER_DATA = 0xFF;
    private static final int CAPWAP_NATIVE_FRAME = 0x100;
    private static final int CAPWAP_FRAGMENT_OR_KEEP_ALIVE = 0x88;
    private static final int TEREDO_AUTHENTICATION = 1;
    private static final int TEREDO_ORIGIN = 0;
    private static final int TEREDO_PREFIX = 0x2001_0000;
    private static final int LINK_LOCAL_PREFIX = 0xFE80_0000;

    private final TagDecoder tags;
    private final WlanDecoder wlan;

    TunnelDecoder(TagDecoder tags, WlanDecoder wlan) {
        this.tags = tags;
        this.wlan = wlan;
    }

    /** The test on every packet's path: false for nearly all that are no tunnel. */
    static boolean mayCarry(Packet packet) {
        return packet.protocol == IpProtocol.UDP
                ? isTunnelPort(packet.destinationPort) || isTunnelPort(packet.sourcePort)
                : packet.protocol != IpProtocol.TCP;
    }

    /** Whether the inner packet may be longer than the tunnel's: in a first fragment, or from a mirror that truncates. */
    static boolean mayCarryPart(Packet packet) {
        return packet.moreFragments || packet.protocol == GRE;
    }

    int findInnerIp(Frame frame, Packet packet) {
        int start = packet.transportOffset;
        return switch (packet.protocol) {
            case IP_IN_IP, IPV6_IN_IP -> start;
            case GRE -> gre(frame, start);
            case MPLS_IN_IP -> tags.follow(frame, TagDecoder.MPLS, start);
            case IpProtocol.UDP -> overUdp(frame, packet, start + TransportDecoder.UDP_HEADER_BYTES);
            default -> NOT_IP;
        };
    }

    private static boolean isTunnelPort(int port) {
        return switch (port) {
            case GTP_USER_PORT,
                    TEREDO_PORT,
                    GRE_PORT,
                    VXLAN_PORT,
                    CAPWAP_DATA_PORT,
                    GENEVE_PORT,
                    MPLS_PORT,
                    LINUX_VXLAN_PORT -> true;
            default -> false;
        };
    }

    private int overUdp(Frame frame, Packet packet, int start) {
        if (!frame.holds(start + LEAST_BYTES)) {
            return CUT;
        }
        return switch (isTunnelPort(packet.destinationPort) ? packet.destinationPort : packet.sourcePort) {
            case VXLAN_PORT, LINUX_VXLAN_PORT -> vxlan(frame, start);
            case GENEVE_PORT -> geneve(frame, start);
            case GTP_USER_PORT -> gtp(frame, start);
            case GRE_PORT -> gre(frame, start);
            case MPLS_PORT -> mplsOverUdp(frame, start, start + packet.payloadLength);
            case CAPWAP_DATA_PORT -> capwap(frame, start);
            default -> teredo(frame, start);
        };
    }

    /** RFC 2784 and 2890; version 1 is PPTP's, RFC 2637. */
    private int gre(Frame frame, int start) {
        if (!frame.holds(start + LEAST_BYTES + 4)) {
            return CUT;
        }
        int flags = frame.u16(start);
        if ((flags & GRE_ROUTING_AND_UNKNOWN_VERSIONS) != 0) {
            return NOT_IP;
        }
        if ((flags & (GRE_KEY | GRE_PPTP_VERSION)) == GRE_KEY) {
            // NVGRE varies the last byte from flow to flow and by direction.
            int key = frame.i32(start + ((flags & GRE_CHECKSUM) != 0 ? 8 : 4));
            tags.addSegment(frame.u16(start + 2) == TagDecoder.ETHERNET && key >>> 8 != 0 ? key & ~0xFF : key);
        }
        int body =
                start + 4 + 4 * Integer.bitCount(flags & (GRE_CHECKSUM | GRE_KEY | GRE_SEQUENCE | GRE_ACKNOWLEDGEMENT));
        int type = frame.u16(start + 2);
        return switch (type) {
            // Type I has neither a sequence number nor a header of its own.
            case ERSPAN_1_OR_2 -> tags.ethernet(frame, (flags & GRE_SEQUENCE) != 0 ? body + 8 : body);
            case ERSPAN_3 -> erspan3(frame, body);
            default -> type > TagDecoder.MAX_LENGTH_FIELD ? tags.follow(frame, type, body) : NOT_IP;
        };
    }

    /** Its last two bytes give the frame type, and say whether 8 bytes of the platform's own follow. */
    private int erspan3(Frame frame, int start) {
        if (!frame.holds(start + 12)) {
            return CUT;
        }
        int last = frame.u16(start + 10);
        int body = start + ((last & 1) != 0 ? 20 : 12);
        return ((last >> 10) & 0x1F) == ERSPAN_3_IP_FRAME ? body : tags.ethernet(frame, body);
    }

    /** RFC 7348. */
    private int vxlan(Frame frame, int start) {
        if ((frame.u8(start) & VXLAN_HAS_ID) == 0) {
            return NOT_IP;
        }
        tags.addSegment(frame.i32(start + 4) >>> 8);
        return tags.ethernet(frame, start + 8);
    }

    /** RFC 8926. */
    private int geneve(Frame frame, int start) {
        int versionAndOptionWords = frame.u8(start);
        int type = frame.u16(start + 2);
        if (versionAndOptionWords >> 6 != 0 || type <= TagDecoder.MAX_LENGTH_FIELD) {
            return NOT_IP;
        }
        tags.addSegment(frame.i32(start + 4) >>> 8);
        return tags.follow(frame, type, start + 8 + 4 * versionAndOptionWords);
    }

    /** 3GPP TS 29.281. An extension starts with its length in words and ends with the next one's type. */
    private static int gtp(Frame frame, int start) {
        int flags = frame.u8(start);
        if ((flags & 0xF0) != GTP_VERSION_1 || frame.u8(start + 1) != GTP_USER_DATA) {
            return NOT_IP;
        }
        int body = start + ((flags & GTP_OPTIONAL_FIELDS) != 0 ? 12 : 8);
        while ((flags & GTP_EXTENSIONS) != 0 && frame.holds(body + 1) && frame.u8(body - 1) != 0) {
            if (frame.u8(body) == 0) {
                return NOT_IP;
            }
            body += 4 * frame.u8(body);
        }
        return body;
    }

    /** RFC 7510. Any bytes pass for labels, so an IP packet right behind them must fill the datagram. */
    private int mplsOverUdp(Frame frame, int start, int end) {
        int ip = tags.follow(frame, TagDecoder.MPLS, start);
        if (ip < 0 || !frame.holds(ip + IpDecoder.IPV4_HEADER_BYTES)) {
            return NOT_IP;
        }
        int before = frame.u16(ip - 2);
        int length = frame.u8(ip) >> 4 == 6 ? IpDecoder.IPV6_HEADER_BYTES + frame.u16(ip + 4) : frame.u16(ip + 2);
        return before == TagDecoder.IPV4 || before == TagDecoder.IPV6 || ip + length == end ? ip : NOT_IP;
    }

    /** RFC 5415. */
    private int capwap(Frame frame, int start) {
        int first = frame.i32(start);
        if (first >>> 24 != 0 || (first & CAPWAP_FRAGMENT_OR_KEEP_ALIVE) != 0) {
            return NOT_IP;
        }
        int body = start + 4 * ((first >> 19) & 0x1F);
        return (first & CAPWAP_NATIVE_FRAME) != 0 ? wlan.tunnelledFrame(frame, body) : tags.ethernet(frame, body);
    }

    /** RFC 4380. It needs no header, so the IPv6 packet must have an address that Teredo uses. */
    private static int teredo(Frame frame, int start) {
        int body = start;
        if (frame.u16(body) == TEREDO_AUTHENTICATION) {
            body += 13 + frame.u8(body + 2) + frame.u8(body + 3);
        }
        if (frame.holds(body + 2) && frame.u16(body) == TEREDO_ORIGIN) {
            body += 8;
        }
        if (!frame.holds(body + IpDecoder.IPV6_HEADER_BYTES) || frame.u8(body) >> 4 != 6) {
            return NOT_IP;
        }
        return isTeredoPrefix(frame.i32(body + 8)) || isTeredoPrefix(frame.i32(body + 24)) ? body : NOT_IP;
    }

    private static boolean isTeredoPrefix(int prefix) {
        return prefix == TEREDO_PREFIX || prefix == LINK_LOCAL_PREFIX;
    }
}
