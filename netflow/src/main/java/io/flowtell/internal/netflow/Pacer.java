package io.flowtell.internal.netflow;

import java.net.InetSocketAddress;
import java.util.concurrent.locks.LockSupport;

/** Keeps a sender that may wait from overrunning its collector, since UDP will not. */
final class Pacer {
    static final int DATAGRAMS_PER_SECOND = 5000;

    private static final int BURST = 16;
    private static final long BURST_NS = BURST * FlowTimes.SECOND / DATAGRAMS_PER_SECOND;

    /** With a burst on top, half of Linux's default receive buffer. */
    private static final int MAX_QUEUED_BYTES = 64 << 10;

    /** A collector that reads nothing for this long is not waited for again. */
    private static final long PATIENCE_NS = 5 * FlowTimes.SECOND;

    private final int port;
    private boolean watchesQueue;
    private int leftInBurst;
    private long nextBurstNs = System.nanoTime();

    Pacer(InetSocketAddress collector) {
        port = collector.getPort();
        watchesQueue = collector.getAddress().isLoopbackAddress();
    }

    /** Returns when one more datagram may go. */
    void await() {
        if (leftInBurst == 0) {
            for (long leftNs; (leftNs = nextBurstNs - System.nanoTime()) > 0; ) {
                LockSupport.parkNanos(leftNs);
            }
            long startNs = System.nanoTime();
            while (watchesQueue && SocketTable.ofPort(port).queuedBytes() > MAX_QUEUED_BYTES) {
                LockSupport.parkNanos(BURST_NS);
                watchesQueue = System.nanoTime() - startNs < PATIENCE_NS;
            }
            nextBurstNs = System.nanoTime() + BURST_NS;
            leftInBurst = BURST;
        }
        leftInBurst--;
    }
}
