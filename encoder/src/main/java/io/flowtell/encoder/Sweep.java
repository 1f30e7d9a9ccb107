package io.flowtell.encoder;

import java.util.function.ToIntFunction;

/**
 * Paces repeated passes over a worker's shards. Timeouts are also checked whenever a packet meets its flow, so a pass
 * changes no result, only how soon it comes. That lets the work be capped at a few cells a flow, however fast packet
 * time runs.
 */
final class Sweep {
    /** More than one, so that passes free cells faster than flows take them. */
    private static final int CELLS_PER_FLOW = 3;

    /** Keeps passes going on a busy link with few new flows. */
    private static final int PACKETS_PER_CELL = 8;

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
    void advance(long nowNs, long newFlows, int packets, boolean idle) {
        credit = Math.min(credit, 0) + CELLS_PER_FLOW * newFlows + Math.ceilDiv(packets, PACKETS_PER_CELL);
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
