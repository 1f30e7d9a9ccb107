package io.flowtell.capture;

/**
 * Finds the IP header behind a frame's link-layer headers and tags. Methods return its offset, or the negative
 * {@link SkipReason#code} of why there is none.
 */
final class LinkDecoder {
    private static final int ETHER_IPV4 = 0x0800;
    private static final int ETHER_IPV6 = 0x86DD;
    private static final int ETHER_VLAN = 0x8100;
    private static final int ETHER_PROVIDER_VLAN = 0x88A8;
    private static final int ETHER_OLD_PROVIDER_VLAN = 0x9100;

    int findIp(Frame frame) {
        int start = frame.offset();
        return switch (frame.linkType()) {
            case LinkType.ETHERNET -> behindHeader(frame, start + 12, start + 14);
            case LinkType.LINUX_SLL -> behindHeader(frame, start + 14, start + 16);
            case LinkType.LINUX_SLL2 -> behindHeader(frame, start, start + 20);
            case LinkType.RAW, LinkType.RAW_MOST_SYSTEMS, LinkType.RAW_OPENBSD, LinkType.IPV4, LinkType.IPV6 -> start;
            default -> SkipReason.UNSUPPORTED_LINK.code();
        };
    }

    private int behindHeader(Frame frame, int etherTypeOffset, int headerEnd) {
        if (headerEnd > frame.limit()) {
            return SkipReason.CUT_HEADERS.code();
        }
        int etherType = frame.u16(etherTypeOffset);
        int offset = headerEnd;
        while (etherType == ETHER_VLAN || etherType == ETHER_PROVIDER_VLAN || etherType == ETHER_OLD_PROVIDER_VLAN) {
            if (offset + 4 > frame.limit()) {
                return SkipReason.CUT_HEADERS.code();
            }
            etherType = frame.u16(offset + 2);
            offset += 4;
        }
        return etherType == ETHER_IPV4 || etherType == ETHER_IPV6 ? offset : SkipReason.NOT_IP.code();
    }
}
