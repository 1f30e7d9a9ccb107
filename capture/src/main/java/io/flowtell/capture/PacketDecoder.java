package io.flowtell.capture;

import org.jspecify.annotations.Nullable;

/** Decodes a frame's headers in place. It reads only captured bytes, allocates nothing, and belongs to one thread. */
public final class PacketDecoder {
    private final LinkDecoder links = new LinkDecoder();
    private final Packet packet = new Packet();

    /** Where {@link #decode} leaves its result. */
    public Packet packet() {
        return packet;
    }

    /** Returns null if {@link #packet} now describes the frame, else why the frame is of no use. */
    public @Nullable SkipReason decode(Frame frame) {
        int ipOffset = links.findIp(frame);
        if (ipOffset < 0) {
            return SkipReason.ofCode(ipOffset);
        }
        SkipReason problem = IpDecoder.decode(frame, ipOffset, packet);
        if (problem != null) {
            return problem;
        }
        return packet.laterFragment ? SkipReason.ORPHAN_FRAGMENT : TransportDecoder.decode(frame, packet);
    }
}
