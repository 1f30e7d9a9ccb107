package io.flowtell.encoder;

import java.util.function.ToIntFunction;

/**
 * Paces repeated passes over a worker's shards. Timeouts are also checked whenever a packet meets its flow, so a pass
 * changes no result, only how soon it comes. That lets the work be capped at a few cells a packet, however fast packet
 * time runs.
 */
final class Sweep {
    private static final int CELLS_PER_PACKET = 2;
    private static final int CELLS_PER_VISIT = 16;

    private final Shard[] shards;
    private final long intervalNs;
    private final ToIntFunction<Shard> visit;
    private long nextPassNs;
    private int next;
    private long credit;

    /** @param visit sweeps a shard and returns how many cells it looked at */
    Sweep(Shard[] shards, long intervalNs, ToIntFunction<Shard> visit) {
        this.shards = shards;
        this.intervalNs = intervalNs;
        this.visit = visit;
    }

    /** @param idle whether there is nothing else to do, so that the cap does not apply */
    void advance(long nowNs, int packets, boolean idle) {
        credit = Math.min(credit, 0) + (long) CELLS_PER_PACKET * packets;
        if (idle) {
            // The shards that a pass under way has left behind may have fallen due since.
            next = 0;
        }
        // By difference, since the clock wraps round after very many restarts.
        while (nowNs - nextPassNs >= 0 && (idle || credit > 0)) {
            int cells = visit.applyAsInt(shards[next]);
            credit -= idle ? 0 : cells + CELLS_PER_VISIT;
            if (++next == shards.length) {
                next = 0;
                nextPassNs = nowNs + intervalNs;
            }
        }
    }
}
