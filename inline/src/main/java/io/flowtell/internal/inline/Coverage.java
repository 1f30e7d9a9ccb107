package io.flowtell.internal.inline;

import io.flowtell.internal.capture.SteadyClock;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Knows since when every packet that should be queued has been. It holds that only on a lease, which each heartbeat renews
 * and which runs out before the watchdog acts, so a process that wakes from a stall doubts its flows at once. Thread-safe.
 */
final class Coverage {
    /** A flow first seen this soon after a gap may have begun in it. */
    private static final long DOUBT_NS = 2_000_000_000;

    private static final long LEASE_NS = Watchdog.PATIENCE_NS * 4 / 5;

    private final LongSupplier clockNs;
    private final BooleanSupplier wasFlushed;
    private final AtomicLong lastGapNs = new AtomicLong();
    private volatile long leaseEndNs;
    private volatile boolean queueing;

    /**
     * @param clockNs that of the packets, {@link SteadyClock}
     * @param wasFlushed see {@link Tracking#wasFlushed}; running flows then come back as if they were new
     */
    Coverage(LongSupplier clockNs, BooleanSupplier wasFlushed) {
        this.wasFlushed = wasFlushed;
        this.clockNs = clockNs;
    }

    /** Packets may have gone by unseen until now. */
    void noteGap() {
        lastGapNs.accumulateAndGet(clockNs.getAsLong(), Math::max);
    }

    /** Whether the rules are in place, as far as is known. */
    void setQueueing(boolean inPlace) {
        noteGap();
        queueing = inPlace;
    }

    /** For the one thread that sends heartbeats. */
    void renew() {
        long nowNs = clockNs.getAsLong();
        if (nowNs > leaseEndNs) {
            noteGap();
        }
        noteFlush();
        leaseEndNs = nowNs + LEASE_NS;
    }

    boolean isQueueing() {
        return queueing;
    }

    boolean hasLease() {
        return clockNs.getAsLong() <= leaseEndNs;
    }

    /** Whether no packet can have been missed of a flow that was first seen at this time. */
    boolean sawAllSince(long firstTimestampNs) {
        noteFlush();
        return queueing && hasLease() && firstTimestampNs - lastGapNs.get() > DOUBT_NS;
    }

    /** Only one caller hears of a flush, so no other may go on before the gap is noted. */
    private synchronized void noteFlush() {
        if (wasFlushed.getAsBoolean()) {
            noteGap();
        }
    }
}
