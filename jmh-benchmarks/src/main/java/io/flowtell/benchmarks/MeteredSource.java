package io.flowtell.benchmarks;

import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import java.util.concurrent.Phaser;

/**
 * Lets another thread deal out {@link SyntheticTraffic} in portions to a replay that never ends in between, since the end
 * of a replay ends every flow.
 */
final class MeteredSource implements PacketSource {
    static final int PORTION_PACKETS = 1 << 20;

    private static final int PACKETS_PER_POLL = 256;

    private final SyntheticTraffic traffic = new SyntheticTraffic();

    /** Both threads meet here before and after each portion. */
    private final Phaser meeting = new Phaser(2);

    private int packetsLeft;

    /** Returns once the capture thread has taken the portion; false if the source was closed instead. */
    boolean sendPortion() {
        meet();
        return meet();
    }

    @Override
    public int poll(PacketHandler handler) {
        if (packetsLeft == 0) {
            if (!meet()) {
                return END;
            }
            packetsLeft = PORTION_PACKETS;
        }
        traffic.send(PACKETS_PER_POLL, handler);
        packetsLeft -= PACKETS_PER_POLL;
        if (packetsLeft == 0) {
            meet();
        }
        return PACKETS_PER_POLL;
    }

    /** For either thread. */
    @Override
    public void close() {
        meeting.forceTermination();
    }

    private boolean meet() {
        return meeting.arriveAndAwaitAdvance() >= 0;
    }
}
