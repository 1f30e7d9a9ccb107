package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.FlowRules;

/**
 * The timestamps of saved packets. They are the packets' own while those run forward, and otherwise keep the intervals of the
 * packet clock, so a reader measures the same gaps and never sees time go back. The capture thread advances it.
 */
final class SavedTime {
    /** A silence that ends every flow. */
    private final long breakNs;

    private volatile long nowNs;
    private long lastClockNs;
    private boolean started;
    private boolean restarted;

    SavedTime(FlowRules rules) {
        breakNs = Math.max(rules.tcpIdle().toNanos(), rules.otherIdle().toNanos()) + 1_000_000_000;
    }

    void advance(long timestampNs, long clockNs) {
        long stepNs = clockNs - lastClockNs;
        if (!started) {
            nowNs = timestampNs;
        } else {
            long beforeNs = nowNs;
            nowNs = restarted || stepNs >= breakNs ? Math.max(timestampNs, beforeNs + breakNs) : beforeNs + stepNs;
        }
        lastClockNs = clockNs;
        started = true;
        restarted = false;
    }

    void restart() {
        restarted = true;
    }

    /** Any thread may ask. */
    long nowNs() {
        return nowNs;
    }
}
