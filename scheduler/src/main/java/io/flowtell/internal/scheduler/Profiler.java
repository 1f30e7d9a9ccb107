package io.flowtell.internal.scheduler;

import com.sun.management.ThreadMXBean;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowBatch;
import io.flowtell.internal.encoder.FlowListener;
import io.flowtell.internal.encoder.FlowTable;
import io.flowtell.internal.encoder.PacketNeeds;
import io.flowtell.internal.encoder.TableMemory;
import io.flowtell.internal.inference.BatchClassifier;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.VectorWarmUp;
import io.flowtell.internal.ringbuffer.BlockRing;
import io.flowtell.internal.ringbuffer.Dispatcher;
import io.flowtell.internal.ringbuffer.FlowHash;
import io.flowtell.internal.ringbuffer.Losses;
import io.flowtell.internal.ringbuffer.MemoryBudget;
import io.flowtell.internal.ringbuffer.Router;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Measures a {@link Profile} on the calling thread. Batches come out of a real flow table, as when serving. All
 * combinations take turns, so that a busy moment on the host spoils a few batches of each and not all of one.
 */
public final class Profiler {
    public static final int ROUNDS = 5;

    /** The JIT compiler needs about this long, however few the classifiers. */
    private static final long WARM_UP_NS = 1_500_000_000;

    private static final long TURN_NS = 3_000_000;
    private static final int LEAST_BATCHES_A_TURN = 3;
    private static final long RIG_BYTES = 16 << 20;

    private final Model model;
    private final InventedFlows flows;
    private final FlowTable table;
    private final Dispatcher dispatcher;
    private final Stopwatch stopwatch;
    private final Map<List<Integer>, Findings> findings = new HashMap<>();

    private static final class Findings {
        final List<Long> batchNs = new ArrayList<>();
        long heapBytes = Long.MAX_VALUE;
    }

    private Profiler(Model model, MemoryBudget budget) {
        this.model = model;
        stopwatch = new Stopwatch(model);
        PacketNeeds needs = model.needs();
        flows = new InventedFlows(needs);
        BlockRing ring = new BlockRing(budget, 1, needs.readsHeaders());
        FlowBatch batch = new FlowBatch(budget, Profile.BATCH_SIZES.getLast(), needs, model.rules());
        table = new FlowTable(new TableMemory(budget, needs, model.rules()), batch, stopwatch, Losses.NONE);
        table.own(0, 1);
        Router router = Router.waiting(List.of(ring), () -> ring.poll(table));
        dispatcher = new Dispatcher(router, model.rules().decoding(), new FlowHash(1), needs.readsHeaders());
        dispatcher.describeTransport(needs.readsTransport());
    }

    /** Takes a few seconds, and tells of each of the {@link #ROUNDS}. */
    public static Profile measure(Model model, Runnable afterRound) throws InterruptedException {
        VectorWarmUp.of(model.best().predictor()).await();
        try (MemoryBudget budget = new MemoryBudget(RIG_BYTES)) {
            Profiler profiler = new Profiler(model, budget);
            long startNs = System.nanoTime();
            while (System.nanoTime() - startNs < WARM_UP_NS) {
                profiler.runRound();
            }
            profiler.findings.clear();
            for (int round = 0; round < ROUNDS; round++) {
                profiler.runRound();
                afterRound.run();
            }
            return profiler.profile();
        }
    }

    private void runRound() {
        for (int classifier = 0; classifier < model.classifiers().size(); classifier++) {
            for (int batchSize : Profile.BATCH_SIZES) {
                table.decideAt(model.needs(), batchSize);
                stopwatch.begin(classifier, batchSize);
                long startNs = System.nanoTime();
                while (stopwatch.timed < LEAST_BATCHES_A_TURN || System.nanoTime() - startNs < TURN_NS) {
                    flows.sendOne(dispatcher);
                }
            }
        }
    }

    private Findings findings(int classifier, int batchSize) {
        return findings.computeIfAbsent(List.of(classifier, batchSize), _ -> new Findings());
    }

    private Profile profile() {
        return Profile.of(model, new Profile.Costs() {
            @Override
            public double decisionNs(int classifier, int batchSize) {
                List<Long> sorted = findings(classifier, batchSize).batchNs.stream()
                        .sorted()
                        .toList();
                return (double) Math.max(1, sorted.get(sorted.size() / 2));
            }

            @Override
            public long workerBytes(int classifier, int batchSize) {
                return findings(classifier, batchSize).heapBytes
                        + FlowBatch.bytes(batchSize, model.needs(), model.rules());
            }
        });
    }

    /** Weighs a turn's first batch, for which the scorer is made, and times the full ones after it. */
    private final class Stopwatch implements FlowListener {
        private final ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        private final int[] labelNumbers;
        private @Nullable BatchClassifier current;
        private int classifier;
        private int batchSize;
        private int timed;

        Stopwatch(Model model) {
            labelNumbers = new int[model.verdictLabels().size()];
        }

        void begin(int newClassifier, int newBatchSize) {
            classifier = newClassifier;
            batchSize = newBatchSize;
            current = null;
            timed = 0;
        }

        @Override
        public void onBatch(FlowBatch batch) {
            if (batch.size() != batchSize) {
                return;
            }
            Findings found = findings(classifier, batchSize);
            if (current == null) {
                long before = thread.getCurrentThreadAllocatedBytes();
                current = new BatchClassifier(model, classifier, batchSize, labelNumbers, 0, new int[0][]);
                current.classify(batch);
                found.heapBytes = Math.min(found.heapBytes, thread.getCurrentThreadAllocatedBytes() - before);
                return;
            }
            long startNs = System.nanoTime();
            current.classify(batch);
            found.batchNs.add(System.nanoTime() - startNs);
            timed++;
        }

        @Override
        public void onRecord(Flow flow) {
            // Only batches are timed.
        }
    }
}
