package io.flowtell.internal.encoder;

import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.ringbuffer.ExportedRecord;
import io.flowtell.internal.ringbuffer.HeaderRecord;
import io.flowtell.internal.ringbuffer.MemoryBudget;
import org.jspecify.annotations.Nullable;

/**
 * Makes a batch of flows from an exporter's records, as a {@link FlowTable} does, for a caller that finds each record's other
 * direction itself. It belongs to one thread.
 */
public final class PairedRecords implements AutoCloseable {
    /** Holds the flow that is being made and its record, and covers alignment. */
    private static final int SPARE_BYTES = 2048;

    private final MemoryBudget memory;
    private final FlowBatch batch;
    private final long record;
    private final Flow flow = new Flow();
    private final FirstPackets gathered;
    private final @Nullable RecordStatistics statistics;

    /** The needs must be {@link PacketNeeds#isMetByFlowRecords met by flow records}. */
    public PairedRecords(int capacity, PacketNeeds needs, FlowRules rules) {
        memory = new MemoryBudget(FlowBatch.bytes(capacity, needs, rules) + SPARE_BYTES);
        batch = new FlowBatch(memory, capacity, needs, rules);
        record = memory.allocate(HeaderRecord.bytes(false));
        flow.wrap(memory.allocate(Flow.BYTES));
        gathered = new FirstPackets(needs, rules);
        gathered.wrap(memory.allocate(gathered.bytes())).begin(Slab.NONE, 0);
        statistics = needs.decidesAtEnd() ? new RecordStatistics(needs, flow).wrap(gathered.statistics()) : null;
    }

    /**
     * Adds a flow to the batch, which must not be full.
     *
     * @param second of the other direction; null if that never came
     */
    public void add(FlowRecord first, @Nullable FlowRecord second) {
        ExportedRecord.describe(record, first);
        flow.begin(record, Pairing.openingMarks(record), Pairing.note(record), Slab.NONE);
        if (statistics != null) {
            statistics.clear();
        }
        count();
        if (second != null) {
            ExportedRecord.describe(record, second);
            flow.setClient(Pairing.client(flow, record));
            count();
        }
        flow.end(Ending.UNKNOWN);
        flow.notePacketsAtDecision();
        flow.enter(Flow.QUEUED, batch.size());
        batch.add(Slab.NONE, flow, gathered);
    }

    public FlowBatch batch() {
        return batch;
    }

    public boolean isFull() {
        return batch.isFull();
    }

    public void clear() {
        batch.clear();
    }

    @Override
    public void close() {
        memory.close();
    }

    private void count() {
        flow.countExported(record);
        if (statistics != null) {
            statistics.setSpan(
                    HeaderRecord.senderSide(record), HeaderRecord.timestampNs(record), ExportedRecord.endNs(record));
        }
    }
}
