package io.flowtell.internal.encoder;

import static io.flowtell.internal.ringbuffer.FlowHash.SHARDS;

/** How much of each kind of storage every shard may use. None shrinks as the memory grows. */
public record TableLayout(int flowCells, int waitingCells, int indexSlots) {
    /** Waiting flows get this part of the memory. Most flows leave that stage within a round trip or two. */
    private static final int WAITING_SHARE_DIVISOR = 4;

    /** Cell numbers are ints, across all shards. */
    private static final int MAX_CELLS = Integer.MAX_VALUE / SHARDS - Slab.PAGE_CELLS;

    /** Covers the alignment and the unused first cell of each region. */
    private static final long SLACK_BYTES = 8192;

    /** The least memory that holds a table. */
    public static long leastBytes(PacketNeeds needs, FlowRules rules) {
        return SLACK_BYTES
                + FlowIndex.regionBytes(FlowIndex.MIN_SLOTS)
                + Slab.regionBytes(Flow.BYTES + new FirstPackets(needs, rules).bytes(), Slab.PAGE_CELLS);
    }

    /** For flows that wait to their end, so that each needs a waiting cell. */
    static TableLayout allWaiting(long tableBytes, int waitingBytes) {
        long bytes = tableBytes - SLACK_BYTES;
        int slots = bestSlots(bytes, Flow.BYTES + waitingBytes);
        int cells = flowCells(bytes, slots, Flow.BYTES + waitingBytes);
        return new TableLayout(cells, cells, slots);
    }

    /** @param tableBytes at least {@link #leastBytes} */
    static TableLayout of(long tableBytes, int waitingBytes) {
        long bytes = tableBytes - SLACK_BYTES;
        int waitingCells = Math.max(Slab.PAGE_CELLS, cellsIn(bytes / WAITING_SHARE_DIVISOR, waitingBytes));
        bytes -= Math.max(bytes / WAITING_SHARE_DIVISOR, Slab.regionBytes(waitingBytes, Slab.PAGE_CELLS));
        int slots = bestSlots(bytes, Flow.BYTES);
        return new TableLayout(flowCells(bytes, slots, Flow.BYTES), waitingCells, slots);
    }

    private static int bestSlots(long bytes, int cellBytes) {
        int slots = FlowIndex.MIN_SLOTS;
        while (slots < FlowIndex.MAX_SLOTS
                && flowCells(bytes, 2 * slots, cellBytes) > flowCells(bytes, slots, cellBytes)) {
            slots *= 2;
        }
        return slots;
    }

    private static int flowCells(long bytes, int slots, int cellBytes) {
        return Math.min(FlowIndex.capacity(slots), cellsIn(bytes - FlowIndex.regionBytes(slots), cellBytes));
    }

    /** For each shard, in whole pages. */
    private static int cellsIn(long bytes, int cellBytes) {
        return Math.clamp(bytes / SHARDS / cellBytes, 0, MAX_CELLS) & -Slab.PAGE_CELLS;
    }
}
