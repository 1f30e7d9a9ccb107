package io.flowtell.internal.capture;

import org.jspecify.annotations.Nullable;

/**
 * Decodes a frame's headers in place, down to the innermost IP packet. A tunnel that carries anything else, or too little
 * of which was captured, is itself the packet. It reads only captured bytes, allocates nothing, and belongs to one thread.
 */
public final class PacketDecoder {
    /** Tunnels within tunnels. */
    static final int MAX_TUNNELS = 8;

    private final TagDecoder tags = new TagDecoder();
    private final WlanDecoder wlan = new WlanDecoder(tags);
    private final LinkDecoder links = new LinkDecoder(tags, wlan);
    private final TunnelDecoder tunnels = new TunnelDecoder(tags, wlan);
    private final Packet packet = new Packet();
    private final boolean keepTunnels;
    private final boolean separateSegments;

    public PacketDecoder(DecodeRules rules) {
        keepTunnels = rules.keepTunnels();
        separateSegments = rules.separateSegments();
    }

    /** Where {@link #decode} leaves its result. */
    public Packet packet() {
        return packet;
    }

    /**
     * Returns null if {@link #packet} now describes the frame, else why the frame is of no use. A fragment other than the
     * first has no ports until {@link Fragments} has seen it.
     */
    public @Nullable SkipReason decode(Frame frame) {
        tags.resetSegment(0);
        packet.outerDatagram = 0;
        int ipOffset = links.findIp(frame);
        SkipReason problem = ipOffset < 0 ? SkipReason.ofCode(ipOffset) : decodeIp(frame, ipOffset);
        if (problem == null && TunnelDecoder.mayCarry(packet) && !keepTunnels) {
            problem = unwrap(frame);
        }
        // Without a snap length to blame, a header that runs past the frame is simply wrong.
        return problem == SkipReason.CUT_HEADERS && frame.capturedLength() == frame.wireLength()
                ? SkipReason.MALFORMED
                : problem;
    }

    private @Nullable SkipReason decodeIp(Frame frame, int offset) {
        packet.segment = separateSegments ? tags.segment() : 0;
        SkipReason problem = IpDecoder.decode(frame, offset, packet);
        return problem != null ? problem : TransportDecoder.decode(frame, packet);
    }

    private @Nullable SkipReason unwrap(Frame frame) {
        for (int depth = 0; TunnelDecoder.mayCarry(packet) && !packet.laterFragment; depth++) {
            int outerOffset = packet.ipOffset;
            int outerSegment = tags.segment();
            long outerEnd = TunnelDecoder.mayCarryPart(packet) ? Long.MAX_VALUE : outerOffset + packet.ipLength;
            long datagram = packet.moreFragments ? packet.datagram() : packet.outerDatagram;
            int innerOffset = tunnels.findInnerIp(frame, packet);
            if (innerOffset < 0) {
                return innerOffset == SkipReason.TOO_DEEP.code() ? SkipReason.TOO_DEEP : null;
            }
            if (decodeIp(frame, innerOffset) != null || innerOffset + packet.ipLength > outerEnd) {
                tags.resetSegment(outerSegment);
                return decodeIp(frame, outerOffset);
            }
            if (depth == MAX_TUNNELS) {
                return SkipReason.TOO_DEEP;
            }
            packet.outerDatagram = datagram;
        }
        return null;
    }
}
