package io.flowtell.encoder;

import static io.flowtell.ringbuffer.FlowHash.SHARDS;

import io.flowtell.ringbuffer.MemoryBudget;
import java.util.ArrayList;
import java.util.List;

/** The storage of the flows that hash to one shard. Only the worker that owns it touches it, so it needs no locks. */
public final class Shard {
    /** Waiting flows get this part of the memory. Most flows leave that stage within a round trip or two. */
    private static final int WAITING_SHARE_DIVISOR = 4;

    /** Cell numbers are ints, across all shards. */
    private static final int MAX_CELLS = Integer.MAX_VALUE / SHARDS - Slab.PAGE_CELLS;

    /** Covers the alignment and the unused first cell of each region. */
    private static final long SLACK_BYTES = 8192;

    final int number;
    final FlowIndex index;
    final Slab flows;
    final Slab waiting;

    private Shard(int number, FlowIndex index, Slab flows, Slab waiting) {
        this.number = number;
        this.index = index;
        this.flows = flows;
        this.waiting = waiting;
    }

    /** The least memory in which {@link #allocateAll} works. */
    public static long leastBytes(PacketNeeds needs, FlowRules rules) {
        return SLACK_BYTES
                + FlowIndex.regionBytes(FlowIndex.MIN_SLOTS)
                + Slab.regionBytes(Flow.BYTES + new FirstPackets(needs, rules).bytes(), Slab.PAGE_CELLS);
    }

    /** Shares out all that is left of the budget, and returns the shards in order. */
    public static List<Shard> allocateAll(MemoryBudget budget, PacketNeeds needs, FlowRules rules) {
        int waitingBytes = new FirstPackets(needs, rules).bytes();
        long bytes = budget.remaining() - SLACK_BYTES;
        int waitingCells = Math.max(Slab.PAGE_CELLS, cellsIn(bytes / WAITING_SHARE_DIVISOR, waitingBytes));
        bytes -= Slab.regionBytes(waitingBytes, waitingCells);
        int slots = FlowIndex.MIN_SLOTS;
        while (slots < FlowIndex.MAX_SLOTS && flowCells(bytes, 2 * slots) > flowCells(bytes, slots)) {
            slots *= 2;
        }
        int flowCells = flowCells(bytes, slots);

        long indexRegion = budget.allocate(FlowIndex.regionBytes(slots));
        long flowRegion = budget.allocate(Slab.regionBytes(Flow.BYTES, flowCells));
        long waitingRegion = budget.allocate(Slab.regionBytes(waitingBytes, waitingCells));
        List<Shard> shards = new ArrayList<>();
        for (int shard = 0; shard < SHARDS; shard++) {
            shards.add(new Shard(
                    shard,
                    new FlowIndex(indexRegion, flowRegion, shard, slots),
                    new Slab(flowRegion, Flow.BYTES, shard, flowCells),
                    new Slab(waitingRegion, waitingBytes, shard, waitingCells)));
        }
        return shards;
    }

    public int number() {
        return number;
    }

    void clear() {
        index.clear();
        flows.clear();
        waiting.clear();
    }

    private static int flowCells(long bytes, int slots) {
        return Math.min(FlowIndex.capacity(slots), cellsIn(bytes - FlowIndex.regionBytes(slots), Flow.BYTES));
    }

    /** For each shard, in whole pages. */
    private static int cellsIn(long bytes, int cellBytes) {
        return Math.clamp(bytes / SHARDS / cellBytes, 0, MAX_CELLS) & -Slab.PAGE_CELLS;
    }
}
