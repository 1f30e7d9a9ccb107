package io.flowtell.internal.capture;

/**
 * Turns packet timestamps into a clock that never goes back, on which timeouts are measured. It stands still while
 * timestamps are slightly out of order. After a large step back it runs on from there, and it does not leap when they
 * return, so neither a corrected system time nor a stray old packet ends any flow.
 */
public final class PacketClock {
    private static final long DISORDER_NS = 10_000_000_000L;

    /** Longer than any timeout; capping a step here keeps the clock from overflowing. */
    private static final long MAX_STEP_NS = 86_400_000_000_000L;

    private long nowNs;
    private long latestNs;
    private long highestNs;

    /** Returns the clock's time at a packet with this timestamp. */
    public long advance(long timestampNs) {
        long stepNs = timestampNs - latestNs;
        if (stepNs > DISORDER_NS || stepNs < -DISORDER_NS) {
            jump(timestampNs, stepNs);
        } else {
            nowNs += Math.max(stepNs, 0);
            latestNs = Math.max(latestNs, timestampNs);
        }
        return nowNs;
    }

    private void jump(long timestampNs, long stepNs) {
        highestNs = Math.max(highestNs, latestNs);
        long elapsedNs = timestampNs >= highestNs - DISORDER_NS ? Math.min(stepNs, timestampNs - highestNs) : stepNs;
        nowNs += Math.clamp(elapsedNs, 0, MAX_STEP_NS);
        latestNs = timestampNs;
    }

    public long nowNs() {
        return nowNs;
    }

    /** Forgets the timestamps seen so far; the time itself runs on. */
    public void restart() {
        latestNs = 0;
        highestNs = 0;
    }
}
