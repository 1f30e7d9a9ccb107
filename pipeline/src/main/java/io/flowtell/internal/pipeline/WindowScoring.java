package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.RowFlows;
import io.flowtell.internal.inference.BatchClassifier;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Scores windows in batches, and passes their flows to a sink in the order given. A network costs far more than all else that is done for
 * a flow, so full batches may go to threads of its own. One thread calls it, and the sink is called on that one.
 */
final class WindowScoring implements AutoCloseable {
    /** A few milliseconds of scoring, for which a live worker can leave its ring alone. */
    static final int BATCH_ROWS = 64;

    private static final CompletableFuture<Void> DONE = CompletableFuture.completedFuture(null);

    private static final class Batch {
        final RowFlows flows = new RowFlows(BATCH_ROWS);
        BatchClassifier classifier;
        CompletableFuture<Void> scored = DONE;
        int rows;

        Batch(Roster roster) {
            classifier = roster.newClassifier(0, BATCH_ROWS);
        }
    }

    /** A ring: the one after the open one is the oldest. */
    private final Batch[] batches;

    private final @Nullable ExecutorService threads;
    private final VerdictSink sink;
    private final boolean countsTraffic;
    private int open;

    /** @param threadCount below 2, the caller's thread scores */
    WindowScoring(Roster roster, int threadCount, VerdictSink sink) {
        this.sink = sink;
        countsTraffic = sink.countsTraffic();
        // Batches differ in cost, so there are spare ones while the oldest is awaited.
        batches = new Batch[threadCount < 2 ? 1 : 2 * threadCount];
        Arrays.setAll(batches, _ -> new Batch(roster));
        threads = threadCount < 2
                ? null
                : Executors.newFixedThreadPool(
                        threadCount,
                        Thread.ofPlatform()
                                .name("flowtell-worker-scoring-", 0)
                                .daemon()
                                .factory());
    }

    /** How many flows wait in a batch that is not full. */
    int openRows() {
        return batches[open].rows;
    }

    void add(Flow flow, float[] window) {
        Batch batch = batches[open];
        float[][] columns = batch.classifier.columns();
        for (int feature = 0; feature < window.length; feature++) {
            columns[feature][batch.rows] = window[feature];
        }
        batch.flows.copy(batch.rows, flow);
        if (++batch.rows == BATCH_ROWS) {
            advance();
        }
    }

    /** Returns once the sink has had every flow. */
    void finish() {
        for (int turn = 0; turn < batches.length; turn++) {
            advance();
        }
    }

    /** The model must read the same features. */
    void use(Roster roster) {
        finish();
        for (Batch batch : batches) {
            batch.classifier = roster.newClassifier(0, BATCH_ROWS);
        }
    }

    @Override
    public void close() {
        if (threads != null) {
            threads.close();
        }
        for (Batch batch : batches) {
            batch.flows.close();
        }
    }

    /** Has the open batch scored, and opens the oldest once its flows are passed on. */
    private void advance() {
        Batch batch = batches[open];
        int rows = batch.rows;
        if (rows > 0 && threads != null) {
            batch.scored = CompletableFuture.runAsync(() -> batch.classifier.score(rows), threads);
        } else if (rows > 0) {
            batch.classifier.score(rows);
        }
        open = (open + 1) % batches.length;
        deliver(batches[open]);
    }

    private void deliver(Batch batch) {
        batch.scored.join();
        int rows = batch.rows;
        batch.rows = 0;
        for (int row = 0; row < rows; row++) {
            batch.classifier.decide(row, batch.flows.flow(row));
            sink.onWholeRecord(batch.flows.flow(row), countsTraffic);
        }
    }
}
