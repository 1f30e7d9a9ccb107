package io.flowtell.pipeline;

import io.flowtell.capture.PacketSource;
import io.flowtell.encoder.FlowBatch;
import io.flowtell.encoder.FlowCounter;
import io.flowtell.encoder.FlowListener;
import io.flowtell.encoder.FlowRules;
import io.flowtell.encoder.FlowTable;
import io.flowtell.encoder.PacketNeeds;
import io.flowtell.encoder.Shard;
import io.flowtell.inference.Model;
import io.flowtell.ringbuffer.BlockRing;
import io.flowtell.ringbuffer.Dispatcher;
import io.flowtell.ringbuffer.FlowHash;
import io.flowtell.ringbuffer.MemoryBudget;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Takes packets through decoding, rings and flow tables to one listener a worker. The thread that calls {@link #replay}
 * is the capture thread; all methods belong to it.
 */
public final class Pipeline implements AutoCloseable {
    /** About a millisecond of packets. More would only push the flow table out of the cache. */
    private static final int MAX_RING_BLOCKS = 16;

    private static final int MIN_RING_BLOCKS = 2;
    private static final int RING_SHARE_DIVISOR = 8;
    private static final long MEGABYTE = 1 << 20;

    private final MemoryBudget budget;
    private final WorkerThreads threads = new WorkerThreads();
    private final List<Worker> workers = new ArrayList<>();
    private final Dispatcher dispatcher;
    private boolean closed;

    /**
     * @param listeners asked once for each worker, here
     * @throws IllegalArgumentException if the memory is too little, naming the least that would do
     */
    public Pipeline(PipelineSettings settings, FlowRules rules, PacketNeeds needs, Supplier<FlowListener> listeners) {
        boolean onCallersThread = settings.workers() == 0;
        int count = Math.max(1, settings.workers());
        int ringBlocks = ringBlocks(settings, count, rules, needs);
        budget = new MemoryBudget(settings.memoryBytes());
        try {
            List<BlockRing> rings = new ArrayList<>();
            List<FlowBatch> batches = new ArrayList<>();
            List<List<Shard>> owned = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                rings.add(new BlockRing(budget, ringBlocks, needs.readsHeaders()));
                batches.add(new FlowBatch(budget, settings.batchSize(), needs, rules));
                owned.add(new ArrayList<>());
            }
            for (Shard shard : Shard.allocateAll(budget, needs, rules)) {
                owned.get(Dispatcher.owner(shard.number(), count)).add(shard);
            }
            for (int i = 0; i < count; i++) {
                FlowTable table = new FlowTable(owned.get(i), needs, rules, batches.get(i), listeners.get());
                workers.add(new Worker("flowtell-worker-" + i, rings.get(i), table));
            }
            Runnable awaitWorkers = onCallersThread ? workers.getFirst()::doWork : threads::pause;
            dispatcher = new Dispatcher(
                    rings, rules.decoding(), new FlowHash(settings.hashSeed()), needs.readsHeaders(), awaitWorkers);
            if (!onCallersThread) {
                workers.forEach(threads::start);
            }
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** A pipeline that labels flows with the model, and gives each worker's verdicts to a sink of its own. */
    public static Pipeline classifying(Model model, PipelineSettings settings, Supplier<VerdictSink> sinks) {
        return new Pipeline(
                settings,
                model.rules(),
                model.needs(),
                () -> new FlowClassifier(model, settings.batchSize(), sinks.get()));
    }

    /**
     * Reads the source to its end on packet time, waiting for slow listeners, and ends every flow. When it returns, the
     * listeners have had everything and their work is visible to the caller. That also holds for the packets that came
     * before an error of the source. It may be called again, for a capture that shares no flow with this one.
     *
     * @throws IOException from the source, or from a listener as an {@link UncheckedIOException}, after which the
     *     pipeline can only be closed
     */
    public void replay(PacketSource source) throws IOException {
        if (closed) {
            throw new IllegalStateException("the pipeline is closed");
        }
        try {
            try {
                while (source.poll(dispatcher) != PacketSource.END) {
                    threads.checkHealth();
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

    /** The totals of all replays so far. */
    public Statistics statistics() {
        Map<FlowCounter, Long> counters = new EnumMap<>(FlowCounter.class);
        for (FlowCounter counter : FlowCounter.values()) {
            long total = 0;
            for (Worker worker : workers) {
                total += worker.table().count(counter);
            }
            counters.put(counter, total);
        }
        return Statistics.of(dispatcher.counts(), counters);
    }

    /** Stops the workers and frees the off-heap memory. */
    @Override
    public void close() {
        closed = true;
        threads.close();
        budget.close();
    }

    private static int ringBlocks(PipelineSettings settings, int workers, FlowRules rules, PacketNeeds needs) {
        long perWorker = MIN_RING_BLOCKS * BlockRing.BLOCK_BYTES + FlowBatch.bytes(settings.batchSize(), needs, rules);
        long least = 2 * (workers * perWorker + Shard.leastBytes(needs, rules));
        if (settings.memoryBytes() < least) {
            throw new IllegalArgumentException("the memory is too little for this model; it needs at least "
                    + Math.ceilDiv(least, MEGABYTE) + "M");
        }
        if (settings.workers() == 0) {
            // The caller's thread then handles each block as it is published, while it is still in the cache.
            return 1;
        }
        long affordable = settings.memoryBytes() / RING_SHARE_DIVISOR / workers / BlockRing.BLOCK_BYTES;
        return Integer.highestOneBit(Math.clamp(affordable, MIN_RING_BLOCKS, MAX_RING_BLOCKS));
    }
}
