package io.flowtell.benchmarks;

import io.flowtell.internal.online.LearnerSettings;
import io.flowtell.internal.online.OnlineLearner;
import io.flowtell.internal.online.OnlineMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.openjdk.jmh.util.ListStatistics;

/** The online learners beside MOA's, each tested on a row and then trained on it. */
final class OnlineRuns {
    private static final int ROUNDS = 3;
    private static final int TREES = 10;
    private static final double FOREST_SPEEDUP = 5;
    private static final double SPEEDUP = 2;

    /** Enough for the JIT compiler, without a whole pass of the slowest learners. */
    private static final double WARM_UP_SECONDS = 1.5;

    private final Workspace workspace;
    private final Path data;
    private final int rounds;
    private final MarkdownTable table = new MarkdownTable(
            "Online learners beside MOA 2024.07",
            List.of("Stream", "Learner", "Rows/s", "MOA's", "Ratio", "Target", "Result", "Accuracy", "MOA's"),
            column -> column > 1 && column != 6);

    OnlineRuns(Workspace workspace, Path root, boolean quick) {
        this.workspace = workspace;
        data = DataSet.folder(root);
        rounds = quick ? 1 : ROUNDS;
        table.note("Test then train, with " + TREES
                + " trees in an ensemble and rows in memory. Processor time of one thread, warm, medians of " + rounds
                + " interleaved rounds.");
    }

    void run() throws IOException, InterruptedException {
        Path elec = data.resolve("tables/elec.csv");
        Path iot = data.resolve("iot");
        if (!Files.exists(elec) || !Files.exists(iot)) {
            throw new IOException("the part online needs " + elec + " and " + iot + "; set FLOWTELL_DATA");
        }
        StreamLearner moa = moa();
        for (RowStream stream :
                List.of(RowStream.ofTable("elec", elec), RowStream.ofShuffledCaptures("iot", iot, workspace))) {
            table.note("`" + stream.name() + "`: "
                    + ResultTable.whole(stream.rows().size()) + " rows, " + stream.features() + " features, "
                    + stream.labelCount() + " labels.");
            for (OnlineMethod method : OnlineMethod.values()) {
                race(stream, method, moa);
            }
        }
    }

    String markdown() {
        return table.markdown();
    }

    private void race(RowStream stream, OnlineMethod method, StreamLearner moa) {
        System.err.println("Learning " + stream.name() + " with " + method.id());
        Side ours = new Side(stream, () -> flowtell(method, stream));
        Side theirs = new Side(stream, () -> moa.start(method, TREES, stream));
        ours.warmUp();
        theirs.warmUp();
        for (int round = 0; round < rounds; round++) {
            ours.measure();
            theirs.measure();
        }
        double ratio = ours.medianRate() / theirs.medianRate();
        Target target = Target.atLeast(method == OnlineMethod.ARF ? FOREST_SPEEDUP : SPEEDUP, "×");
        table.add(List.of(
                "`" + stream.name() + "`",
                "`" + method.id() + "`",
                ResultTable.whole(ours.medianRate()),
                ResultTable.whole(theirs.medianRate()),
                ResultTable.format(ratio, "×"),
                target.text(),
                target.verdictOn(ratio),
                ours.accuracy(),
                theirs.accuracy()));
    }

    private static IntUnaryOperator flowtell(OnlineMethod method, RowStream stream) {
        OnlineLearner learner =
                new LearnerSettings(method, TREES, LearnerSettings.DEFAULT.seed()).create(stream.features());
        return row ->
                learner.testThenTrain(stream.rows().get(row), stream.labels().get(row));
    }

    private static StreamLearner moa() throws IOException {
        try {
            return Class.forName(OnlineRuns.class.getPackageName() + ".MoaLearner")
                    .asSubclass(StreamLearner.class)
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IOException("this build lacks MOA; run scripts/benchmark online", e);
        }
    }

    /** One learner's passes over a stream, each from nothing. */
    private static final class Side {
        private final RowStream stream;
        private final Supplier<IntUnaryOperator> learners;
        private final ListStatistics rates = new ListStatistics();
        private int right;

        Side(RowStream stream, Supplier<IntUnaryOperator> learners) {
            this.stream = stream;
            this.learners = learners;
        }

        void warmUp() {
            long endNs = System.nanoTime() + (long) (WARM_UP_SECONDS * 1e9);
            while (System.nanoTime() < endNs) {
                IntUnaryOperator learner = learners.get();
                for (int row = 0; row < stream.rows().size() && System.nanoTime() < endNs; row++) {
                    int _ = learner.applyAsInt(row);
                }
            }
        }

        void measure() {
            IntUnaryOperator learner = learners.get();
            int rows = stream.rows().size();
            right = 0;
            double start = Machine.processorSeconds();
            for (int row = 0; row < rows; row++) {
                right += learner.applyAsInt(row) == stream.labels().get(row) ? 1 : 0;
            }
            rates.addValue(rows / (Machine.processorSeconds() - start));
        }

        double medianRate() {
            return rates.getPercentile(50);
        }

        String accuracy() {
            return ResultTable.format(100.0 * right / stream.rows().size(), "%");
        }
    }
}
