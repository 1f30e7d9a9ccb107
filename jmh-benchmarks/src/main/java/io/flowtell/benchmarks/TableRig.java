package io.flowtell.benchmarks;

import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowBatch;
import io.flowtell.internal.encoder.FlowListener;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.encoder.FlowTable;
import io.flowtell.internal.encoder.PacketNeeds;
import io.flowtell.internal.encoder.TableMemory;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.ringbuffer.BlockRing;
import io.flowtell.internal.ringbuffer.Dispatcher;
import io.flowtell.internal.ringbuffer.FlowHash;
import io.flowtell.internal.ringbuffer.Losses;
import io.flowtell.internal.ringbuffer.MemoryBudget;
import io.flowtell.internal.ringbuffer.Router;
import java.util.List;
import java.util.function.Consumer;

/** A flow table of the default size behind a ring of {@link SyntheticTraffic}. One thread works both ends in turn. */
public final class TableRig implements AutoCloseable {
    /** Fits in the ring, even with header bytes. */
    static final int PACKETS_PER_TURN = 1 << 14;

    private static final int RING_BLOCKS = 64;

    private final SyntheticTraffic traffic = new SyntheticTraffic();
    private final MemoryBudget budget = new MemoryBudget(PipelineSettings.DEFAULT_MEMORY_BYTES);
    private final BlockRing ring;
    private final Dispatcher dispatcher;
    private final FlowTable table;

    /** @param observer sees each batch before its flows all get the same label */
    public TableRig(PacketNeeds needs, Consumer<FlowBatch> observer) {
        FlowRules rules = FlowRules.DEFAULT;
        ring = new BlockRing(budget, RING_BLOCKS, needs.readsHeaders());
        dispatcher = new Dispatcher(
                Router.waiting(List.of(ring), () -> {
                    throw new IllegalStateException("a turn does not fit in the ring");
                }),
                DecodeRules.DEFAULT,
                new FlowHash(1),
                needs.readsHeaders());
        FlowBatch batch = new FlowBatch(budget, PipelineSettings.DEFAULT_BATCH_SIZE, needs, rules);
        FlowListener listener = new FlowListener() {
            @Override
            public void onBatch(FlowBatch ready) {
                observer.accept(ready);
                for (int row = 0; row < ready.size(); row++) {
                    ready.flow(row).decide(0, 1, 0);
                }
            }

            @Override
            public void onRecord(Flow flow) {}
        };
        table = new FlowTable(new TableMemory(budget, needs, rules), batch, listener, Losses.NONE);
        table.own(0, 1);
    }

    /** Runs until the table sees only flows whose handshake it saw too. */
    public void settle() {
        run(SyntheticTraffic.FRAMES_PER_LAP);
    }

    void run(int packets) {
        for (int sent = 0; sent < packets; sent += PACKETS_PER_TURN) {
            fillRing();
            drainRing();
        }
    }

    void fillRing() {
        traffic.send(PACKETS_PER_TURN, dispatcher);
    }

    void drainRing() {
        while (ring.poll(table) > 0) {}
    }

    @Override
    public void close() {
        budget.close();
    }
}
