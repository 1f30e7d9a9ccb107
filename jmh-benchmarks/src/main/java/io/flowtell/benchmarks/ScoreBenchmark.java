package io.flowtell.benchmarks;

import static io.flowtell.benchmarks.ScoringTask.ROWS_PER_TURN;

import io.flowtell.internal.inference.TreeScorer;
import io.flowtell.internal.inference.VectorWarmUp;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Time a flow to score a {@link ScoringTask}, for Flowtell and for LightGBM. Flowtell's time runs from feature values to
 * label and confidence, binning included; LightGBM's is its native call alone.
 */
@OperationsPerInvocation(ROWS_PER_TURN)
public class ScoreBenchmark extends Suite {
    public ScoreBenchmark() {}

    /** Both scorers at one batch size, shown to agree. */
    @State(Scope.Thread)
    public static class Batched {
        private static final double TOLERANCE = 1e-4;

        /** A divisor of 1024. */
        @Param({"1", "256"})
        public int batch;

        private TreeScorer scorer;
        private LightGbmPeer peer;

        public Batched() {}

        @Setup
        public void prepare(ScoringTask task) throws InterruptedException {
            if (ROWS_PER_TURN % batch != 0) {
                throw new IllegalArgumentException("the batch size must divide " + ROWS_PER_TURN);
            }
            if (!VectorWarmUp.awaitReady()) {
                throw new IllegalStateException("this JVM does not run the vector kernel");
            }
            scorer = new TreeScorer(task.trees, batch);
            peer = new LightGbmPeer(task, batch);
            for (int first = 0; first < ROWS_PER_TURN; first += batch) {
                checkAgreement(task, first);
            }
        }

        private void score(ScoringTask task, int firstRow) {
            for (int feature = 0; feature < task.columns.length; feature++) {
                System.arraycopy(task.columns[feature], firstRow, scorer.features()[feature], 0, batch);
            }
            scorer.score(batch);
        }

        private void checkAgreement(ScoringTask task, int firstRow) {
            score(task, firstRow);
            peer.predictBatch(firstRow);
            for (int row = 0; row < batch; row++) {
                int label = scorer.bestClass(row);
                if (!(Math.abs(scorer.confidence(row) - peer.probability(row, label)) <= TOLERANCE)) {
                    throw new IllegalStateException("Flowtell and LightGBM disagree on row " + (firstRow + row));
                }
            }
        }
    }

    /** LightGBM set up once for single rows. */
    @State(Scope.Thread)
    public static class SingleRow {
        private LightGbmPeer peer;

        public SingleRow() {}

        @Setup
        public void prepare(ScoringTask task) {
            peer = new LightGbmPeer(task, 1);
        }
    }

    @Benchmark
    public void flowtell(ScoringTask task, Batched state, Blackhole blackhole) {
        int start = task.nextTurn();
        for (int first = start; first < start + ROWS_PER_TURN; first += state.batch) {
            state.score(task, first);
            for (int row = 0; row < state.batch; row++) {
                int label = state.scorer.bestClass(row);
                blackhole.consume(label);
                blackhole.consume(state.scorer.confidence(row));
            }
        }
    }

    @Benchmark
    public void lightGbm(ScoringTask task, Batched state) {
        int start = task.nextTurn();
        for (int first = start; first < start + ROWS_PER_TURN; first += state.batch) {
            state.peer.predictBatch(first);
        }
    }

    @Benchmark
    public void lightGbmSingleRow(ScoringTask task, SingleRow state) {
        int start = task.nextTurn();
        for (int row = start; row < start + ROWS_PER_TURN; row++) {
            state.peer.predictSingleRow(row);
        }
    }
}
