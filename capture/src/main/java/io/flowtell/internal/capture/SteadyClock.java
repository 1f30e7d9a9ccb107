package io.flowtell.internal.capture;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The time of day, except that it never goes back or stands still: it follows the system's clock when that is set forward,
 * and runs on when it is set back. Thread-safe.
 */
public final class SteadyClock {
    private static final AtomicLong EPOCH_OFFSET_NS = new AtomicLong(Long.MIN_VALUE);

    private SteadyClock() {}

    /** Nanoseconds since the epoch. */
    public static long nowNs() {
        // In this order, a delay between the two readings can only understate the offset.
        long wallNs = System.currentTimeMillis() * 1_000_000;
        long steadyNs = System.nanoTime();
        if (wallNs - steadyNs > EPOCH_OFFSET_NS.get()) {
            EPOCH_OFFSET_NS.accumulateAndGet(wallNs - steadyNs, Math::max);
        }
        return steadyNs + EPOCH_OFFSET_NS.get();
    }
}
