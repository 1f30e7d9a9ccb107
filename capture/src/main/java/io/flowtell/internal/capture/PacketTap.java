package io.flowtell.internal.capture;

/** Sees every decoded packet, payload and all, on the capture thread and before the packet's flow does. */
public interface PacketTap {
    /** Both are valid only during the call. A later fragment has its flow's ports by now, but no transport header. */
    void onPacket(Frame frame, Packet packet);

    /**
     * Comes just before each packet, and in a live source's silence.
     *
     * @param clockNs the {@link PacketClock}'s time, which is what flows go by
     */
    default void onTime(long timestampNs, long clockNs) {}

    /** The packets that follow belong to another capture. The flows of the last one may be yet to end. */
    default void onRestart() {}

    /** One tap that passes everything to this one, and then to the other. */
    default PacketTap andThen(PacketTap other) {
        PacketTap first = this;
        return new PacketTap() {
            @Override
            public void onPacket(Frame frame, Packet packet) {
                first.onPacket(frame, packet);
                other.onPacket(frame, packet);
            }

            @Override
            public void onTime(long timestampNs, long clockNs) {
                first.onTime(timestampNs, clockNs);
                other.onTime(timestampNs, clockNs);
            }

            @Override
            public void onRestart() {
                first.onRestart();
                other.onRestart();
            }
        };
    }
}
