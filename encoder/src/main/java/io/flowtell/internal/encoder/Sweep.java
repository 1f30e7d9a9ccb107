package io.flowtell.internal.encoder;

import java.util.function.Function;
import java.util.function.ObjIntConsumer;

/**
 * Paces repeated passes over a worker's shards, a page of cells at a time. Timeouts are also checked whenever a packet
 * meets its flow, so a pass changes no result, only how soon it comes. That lets the work be capped at a few cells a
 * flow, however fast packet time runs.
 */
final class Sweep {
    /** More than one, so that passes free cells faster than flows take them. */
    private static final int CELLS_PER_FLOW = 3;

    /** Keeps passes going on a busy link with few new flows. */
    private static final int PACKETS_PER_CELL = 8;

    private final long intervalNs;
    private final Function<Shard, Slab> slabOf;
    private final ObjIntConsumer<Shard> visit;
    private Shard[] shards = {};
    private long nextPassNs;
    private long passBeganNs;

    /** When the last whole pass began. */
    private long sweptNs;

    private int next;
    private int position;
    private long credit;

    /** @param visit sweeps the page at a position of the shard's slab */
    Sweep(long intervalNs, Function<Shard, Slab> slabOf, ObjIntConsumer<Shard> visit) {
        this.intervalNs = intervalNs;
        this.slabOf = slabOf;
        this.visit = visit;
    }

    /** Every page has been swept since this time. */
    long sweptNs() {
        return sweptNs;
    }

    /** Starts a pass over these, in place of any that is under way. */
    void cover(Shard[] owned, long nowNs) {
        shards = owned;
        next = 0;
        position = 0;
        nextPassNs = nowNs;
    }

    /** Does the share of a pass that this much traffic pays for. */
    void advance(long nowNs, long newFlows, int packets) {
        credit = Math.min(credit, 0) + CELLS_PER_FLOW * newFlows + Math.ceilDiv(packets, PACKETS_PER_CELL);
        while (credit > 0 && step(nowNs)) {
            credit -= Slab.PAGE_CELLS;
        }
    }

    /** Makes a whole pass, unless the last began within the interval: the pages that a slow one has left behind may have fallen due since. */
    void complete(long nowNs) {
        if (nowNs - sweptNs >= intervalNs) {
            nextPassNs = nowNs;
        }
        next = 0;
        position = 0;
        while (step(nowNs)) {}
    }

    /** Sweeps one page; false if no pass is due. */
    boolean step(long nowNs) {
        // By difference, since the clock wraps round after very many restarts.
        if (nowNs - nextPassNs < 0 || shards.length == 0) {
            return false;
        }
        passBeganNs = next == 0 && position == 0 ? nowNs : passBeganNs;
        Shard shard = shards[next];
        if (position < slabOf.apply(shard).extent()) {
            visit.accept(shard, position);
            position += Slab.PAGE_CELLS;
            return true;
        }
        position = 0;
        if (++next == shards.length) {
            next = 0;
            sweptNs = passBeganNs;
            nextPassNs = nowNs + intervalNs;
        }
        return true;
    }
}
