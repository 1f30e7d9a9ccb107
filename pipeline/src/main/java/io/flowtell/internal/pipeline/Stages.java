package io.flowtell.internal.pipeline;

import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.encoder.FlowBatch;
import io.flowtell.internal.encoder.FlowCounter;
import io.flowtell.internal.encoder.FlowListener;
import io.flowtell.internal.encoder.FlowTable;
import io.flowtell.internal.encoder.PacketNeeds;
import io.flowtell.internal.encoder.TableMemory;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.ringbuffer.BlockRing;
import io.flowtell.internal.ringbuffer.Dispatcher;
import io.flowtell.internal.ringbuffer.FlowHash;
import io.flowtell.internal.ringbuffer.Losses;
import io.flowtell.internal.ringbuffer.MemoryBudget;
import io.flowtell.internal.ringbuffer.Router;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What every pipeline consists of: off-heap memory, the dispatcher, and a ring and a flow table for each worker. */
final class Stages implements AutoCloseable {
    final MemoryBudget budget;
    final TableMemory tableMemory;
    final List<BlockRing> rings = new ArrayList<>();
    final List<FlowTable> tables = new ArrayList<>();
    final WorkerThreads threads = new WorkerThreads();
    final Dispatcher dispatcher;

    private final List<? extends FlowListener> listeners;
    private final int batchSize;
    private final boolean threadless;
    private boolean closed;

    /**
     * @param listeners one for each ring of the footprint
     * @param firstWorkers how many of them share the shards at first
     */
    Stages(
            Footprint footprint,
            long offHeapBytes,
            List<? extends FlowListener> listeners,
            int firstWorkers,
            long hashSeed) {
        this.listeners = listeners;
        batchSize = footprint.batchSize();
        threadless = footprint.workers() == 0;
        boolean headers = footprint.needs().readsHeaders();
        boolean live = footprint.lossEntries() > 0;
        budget = new MemoryBudget(offHeapBytes);
        try {
            Losses losses = live ? new Losses(budget, footprint.lossEntries()) : Losses.NONE;
            List<FlowBatch> batches = new ArrayList<>();
            for (int i = 0; i < footprint.rings(); i++) {
                rings.add(new BlockRing(budget, footprint.ringBlocks(), headers));
                batches.add(new FlowBatch(budget, footprint.batchSize(), footprint.needs(), footprint.rules()));
            }
            if (live) {
                budget.touchAllocated();
            }
            tableMemory = new TableMemory(budget, footprint.needs(), footprint.rules());
            for (int i = 0; i < footprint.rings(); i++) {
                tables.add(new FlowTable(tableMemory, batches.get(i), listeners.get(i), losses));
                tables.get(i).own(i, firstWorkers);
            }
            Runnable awaitWorkers = threadless ? this::workOnCallersThread : threads::pause;
            Router router = live
                    ? Router.dropping(rings, firstWorkers, awaitWorkers, losses)
                    : Router.waiting(rings, awaitWorkers);
            dispatcher = new Dispatcher(router, footprint.rules().decoding(), new FlowHash(hashSeed), headers);
            dispatcher.describeTransport(footprint.needs().readsTransport());
        } catch (RuntimeException | Error e) {
            budget.close();
            throw e;
        }
    }

    /**
     * Reads the source to its end and ends every flow, also after an error of the source.
     *
     * @param handler passes the packets on to the dispatcher
     */
    void read(PacketSource source, PacketHandler handler, Runnable afterPoll) throws IOException {
        if (closed) {
            throw new IllegalStateException("the pipeline is closed");
        }
        try {
            try {
                while (source.poll(handler) != PacketSource.END) {
                    afterPoll.run();
                }
            } catch (IOException e) {
                dispatcher.finish();
                throw e;
            }
            dispatcher.finish();
        } catch (UncheckedIOException e) {
            throw SharedChannel.causeOf(e);
        }
    }

    void handOn() {
        dispatcher.onPause();
        while (threadless && workOnCallersThread() > 0) {
            // A block at a time.
        }
        threads.checkHealth();
    }

    /** For a replay whose workers have nothing to do: see {@link FlowTable#decideAt}. */
    void decideAt(PacketNeeds awaited) {
        for (FlowTable table : tables) {
            table.decideAt(awaited, batchSize);
        }
    }

    /** For a replay whose workers have nothing to do. */
    void use(Model model) {
        for (FlowListener listener : listeners) {
            if (listener instanceof FlowClassifier classifier) {
                classifier.use(new Roster(model, classifier.names), 0, batchSize);
            }
        }
    }

    /** Exact between reads. */
    Statistics statistics(long switches) {
        Map<FlowCounter, Long> counters = new EnumMap<>(FlowCounter.class);
        for (FlowCounter counter : FlowCounter.values()) {
            long total = 0;
            for (FlowTable table : tables) {
                total += table.count(counter);
            }
            counters.put(counter, total);
        }
        Map<String, Long> verdicts = new LinkedHashMap<>();
        for (FlowListener listener : listeners) {
            if (listener instanceof FlowClassifier classifier) {
                classifier.addVerdictCounts(verdicts);
                counters.merge(FlowCounter.SHORT_WINDOWS, classifier.shortWindows(), Long::sum);
            }
        }
        return Statistics.of(dispatcher.counts(), counters, verdicts, switches);
    }

    /** Stops the threads and frees the off-heap memory. */
    @Override
    public void close() {
        closed = true;
        threads.close();
        budget.close();
        for (FlowListener listener : listeners) {
            if (listener instanceof FlowClassifier classifier) {
                classifier.close();
            }
        }
    }

    private int workOnCallersThread() {
        return rings.getFirst().poll(tables.getFirst());
    }
}
