package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.TagDecoder.CUT;
import static io.flowtell.internal.capture.TagDecoder.NOT_IP;

/**
 * Finds the IP header behind a frame's link-layer header, as tcpdump.org's registry describes each. Methods return its
 * offset, or the negative {@link SkipReason#code} of why there is none.
 */
final class LinkDecoder {
    private static final int FDDI_HEADER_BYTES = 13;
    private static final int PPI_HEADER_BYTES = 8;
    private static final int CISCO_UNICAST = 0x0F;
    private static final int CISCO_BROADCAST = 0x8F;
    private static final int SLL_LLC = 4;
    private static final int NFLOG_PAYLOAD = 9;

    private final TagDecoder tags;
    private final WlanDecoder wlan;

    LinkDecoder(TagDecoder tags, WlanDecoder wlan) {
        this.tags = tags;
        this.wlan = wlan;
    }

    int findIp(Frame frame) {
        return frame.linkType() == LinkType.ETHERNET
                ? tags.ethernet(frame, frame.offset())
                : findIp(frame, frame.linkType(), frame.offset());
    }

    private int findIp(Frame frame, int linkType, int start) {
        return switch (linkType) {
            case LinkType.ETHERNET -> tags.ethernet(frame, start);
            case LinkType.LINUX_SLL -> cooked(frame, start + 14, start + 16);
            case LinkType.LINUX_SLL2 -> cooked(frame, start, start + 20);
            case LinkType.RAW, LinkType.RAW_MOST_SYSTEMS, LinkType.RAW_OPENBSD, LinkType.IPV4, LinkType.IPV6 -> start;
            case LinkType.BSD_LOOPBACK, LinkType.OPENBSD_LOOPBACK -> loopback(frame, start);
            case LinkType.PPP, LinkType.PPP_HDLC, LinkType.CISCO_HDLC -> serial(frame, start);
            case LinkType.PPP_WITH_DIRECTION -> serial(frame, start + 1);
            case LinkType.PPPOE -> tags.follow(frame, TagDecoder.PPPOE, start);
            case LinkType.FDDI -> tags.follow(frame, TagDecoder.LLC, start + FDDI_HEADER_BYTES);
            case LinkType.NFLOG -> nflog(frame, start);
            case LinkType.WLAN -> wlan.frame(frame, start);
            case LinkType.RADIOTAP -> wlan.radiotap(frame, start);
            case LinkType.PPI -> perPacketInformation(frame, start);
            default -> SkipReason.UNSUPPORTED_LINK.code();
        };
    }

    /** Small protocol numbers are Linux's own here, not 802.3 lengths. */
    private int cooked(Frame frame, int protocolOffset, int headerEnd) {
        if (!frame.holds(headerEnd)) {
            return CUT;
        }
        int protocol = frame.u16(protocolOffset);
        return protocol > TagDecoder.MAX_LENGTH_FIELD || protocol == SLL_LLC
                ? tags.follow(frame, protocol, headerEnd)
                : NOT_IP;
    }

    /** The address family has the byte order of the machine that captured, and IPv6's number that of its system. */
    private static int loopback(Frame frame, int start) {
        if (!frame.holds(start + 4)) {
            return CUT;
        }
        return switch (frame.u8(start) | frame.u8(start + 3)) {
            case 2, 10, 23, 24, 28, 30 -> start + 4;
            default -> NOT_IP;
        };
    }

    /** Routers write Cisco's framing under PPP's link types too; the address byte tells them apart. */
    private int serial(Frame frame, int start) {
        if (!frame.holds(start + 4)) {
            return CUT;
        }
        int address = frame.u8(start);
        return address == CISCO_UNICAST || address == CISCO_BROADCAST
                ? tags.follow(frame, frame.u16(start + 2), start + 4)
                : tags.follow(frame, TagDecoder.PPP, start);
    }

    /** Attributes of length and type follow a 4-byte header. The first type is small, which shows their byte order. */
    private static int nflog(Frame frame, int start) {
        if (!frame.holds(start + 8)) {
            return CUT;
        }
        if (frame.u8(start) != 2 && frame.u8(start) != 10) {
            return NOT_IP;
        }
        boolean littleEndian = frame.u8(start + 6) != 0;
        int attribute = start + 4;
        while (frame.holds(attribute + 4)) {
            int length = littleEndian ? frame.u16LittleEndian(attribute) : frame.u16(attribute);
            int type = littleEndian ? frame.u16LittleEndian(attribute + 2) : frame.u16(attribute + 2);
            if (type == NFLOG_PAYLOAD) {
                return attribute + 4;
            }
            if (length < 4) {
                return SkipReason.MALFORMED.code();
            }
            attribute += (length + 3) & ~3;
        }
        return CUT;
    }

    private int perPacketInformation(Frame frame, int start) {
        if (!frame.holds(start + PPI_HEADER_BYTES)) {
            return CUT;
        }
        int length = frame.u16LittleEndian(start + 2);
        int linkType = frame.u16LittleEndian(start + 4);
        return length < PPI_HEADER_BYTES || linkType == LinkType.PPI
                ? SkipReason.MALFORMED.code()
                : findIp(frame, linkType, start + length);
    }
}
