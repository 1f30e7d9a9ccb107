package io.flowtell.internal.encoder;

import static org.agrona.UnsafeApi.copyMemory;

import io.flowtell.internal.ringbuffer.MemoryBudget;

/**
 * Flows that are ready for their verdict. Each row is an off-heap copy of a flow and its first packets, so the table
 * can reuse their cells at once and the encoder reads memory that lies together. Owned by one worker.
 */
public final class FlowBatch {
    private final Flow flow = new Flow();
    private final FirstPackets firstPackets;
    private final RecordStatistics statistics;
    private final int[] liveCells;
    private final long rows;
    private final int rowBytes;
    private int limit;
    private int size;

    public FlowBatch(MemoryBudget budget, int capacity, PacketNeeds needs, FlowRules rules) {
        firstPackets = new FirstPackets(needs, rules);
        statistics = new RecordStatistics(needs, flow);
        liveCells = new int[capacity];
        limit = capacity;
        rowBytes = Flow.BYTES + firstPackets.bytes();
        rows = budget.allocate(bytes(capacity, needs, rules));
    }

    /** What a batch takes from the budget. */
    public static long bytes(int capacity, PacketNeeds needs, FlowRules rules) {
        return (long) capacity * (Flow.BYTES + new FirstPackets(needs, rules).bytes());
    }

    public int size() {
        return size;
    }

    /** The same view each time, moved to this row. */
    public Flow flow(int row) {
        return flow.wrap(address(row));
    }

    /** The same view each time, moved to this row, as is that of {@link #flow}. Only if flows are decided at their end. */
    public RecordStatistics statistics(int row) {
        flow.wrap(address(row));
        return statistics.wrap(firstPackets(row).statistics());
    }

    FirstPackets firstPackets(int row) {
        return firstPackets.wrap(address(row) + Flow.BYTES);
    }

    boolean isFull() {
        return size == limit;
    }

    /** Makes an empty batch full at this many rows, up to its capacity. */
    void limit(int rows) {
        limit = rows;
    }

    /** Returns the new row. The cell is {@link Slab#NONE} for a record that has ended. */
    int add(int cell, Flow ready, FirstPackets gathered) {
        copyMemory(ready.address(), address(size), Flow.BYTES);
        copyMemory(gathered.address(), address(size) + Flow.BYTES, rowBytes - Flow.BYTES);
        liveCells[size] = cell;
        return size++;
    }

    /** Takes over a flow that ended before its verdict, with its final counters. */
    void adopt(int row, Flow ended) {
        copyMemory(ended.address(), address(row), Flow.BYTES);
        liveCells[row] = Slab.NONE;
    }

    /** The table's cell for the row's flow, or {@link Slab#NONE} if the flow has ended. */
    int liveCell(int row) {
        return liveCells[row];
    }

    void clear() {
        size = 0;
    }

    private long address(int row) {
        return rows + (long) row * rowBytes;
    }
}
