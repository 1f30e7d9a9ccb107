package io.flowtell.internal.encoder;

import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.ringbuffer.MemoryBudget;
import org.agrona.UnsafeApi;

/** Off-heap flows that stand for the rows of a table or of a batch, so that sinks can take them as they do any other. Owned by one thread. */
public final class RowFlows implements AutoCloseable {
    private final MemoryBudget memory;
    private final long rows;
    private final int[] lacking;
    private final Flow flow = new Flow();

    public RowFlows(int capacity) {
        long bytes = (long) capacity * Flow.BYTES;
        memory = new MemoryBudget(bytes + Flow.BYTES); // One more, for alignment.
        rows = memory.allocate(bytes);
        lacking = new int[capacity];
    }

    /**
     * Makes the row a whole flow, whose client is the record's source.
     *
     * @param lacks as {@link Flow#lacks} gives it
     */
    public void fill(int row, FlowRecord request, long replyPackets, long replyBytes, int lacks) {
        lacking[row] = lacks;
        flow(row).describe(request, replyPackets, replyBytes);
    }

    /** Makes the row a copy of a flow. */
    public void copy(int row, Flow original) {
        lacking[row] = original.lacks;
        UnsafeApi.copyMemory(original.address(), flow(row).address(), Flow.BYTES);
    }

    /** The same view each time, moved to this row. */
    public Flow flow(int row) {
        flow.lacks = lacking[row];
        return flow.wrap(rows + (long) row * Flow.BYTES);
    }

    @Override
    public void close() {
        memory.close();
    }
}
