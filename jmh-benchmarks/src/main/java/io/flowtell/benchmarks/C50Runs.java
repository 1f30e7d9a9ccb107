package io.flowtell.benchmarks;

import static io.flowtell.benchmarks.Machine.processorSeconds;

import io.flowtell.internal.inference.Tree;
import io.flowtell.internal.inference.TreeEnsemble;
import io.flowtell.internal.training.C50Task;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The C5.0-style learner beside R's C5.0 on a public table, and alone on millions of rows. */
final class C50Runs {
    private static final int[] TRIALS = {1, 10, 100};
    private static final int ROUNDS = 3;
    private static final int LARGE_FEATURES = 13;
    private static final int LARGE_LABELS = 45;
    private static final int LARGE_TRIALS = 10;

    /** Writes the three parts of a {@link Score}. */
    private static final String R_SCRIPT = """
            library(C50)
            given <- commandArgs(TRUE)
            rows <- read.csv(given[1], header = FALSE, comment.char = "@", stringsAsFactors = TRUE)
            odd <- rows[c(TRUE, FALSE), ]
            even <- rows[c(FALSE, TRUE), ]
            label <- ncol(rows)
            training <- labelling <- Inf
            for (round in seq_len(as.integer(given[3]))) {
              spent <- system.time(model <- C5.0(odd[-label], odd[[label]], trials = as.integer(given[2])))
              training <- min(training, sum(spent[1:2]))
              spent <- system.time(verdicts <- predict(model, even[-label]))
              labelling <- min(labelling, sum(spent[1:2]))
            }
            cat(mean(verdicts == even[[label]]), training, labelling, file = given[4])
            """;

    /** The times are seconds of processor time. */
    private record Score(double accuracy, double training, double labelling) {}

    private final Workspace workspace;
    private final Path table;
    private final boolean quick;
    private final MarkdownTable besideR = new MarkdownTable(
            "C5.0-style trees on ISCX VPN",
            List.of("Trials", "Accuracy", "R's", "Training, ms", "R's", "Labelling, ms", "R's"),
            _ -> true);
    private final MarkdownTable large = new MarkdownTable(
            "C5.0-style trees on %d noisy features and %d labels, %d trials"
                    .formatted(LARGE_FEATURES, LARGE_LABELS, LARGE_TRIALS),
            List.of("Rows", "Threads", "Training, s", "Leaves a tree"),
            _ -> true);

    C50Runs(Workspace workspace, Path root, boolean quick) {
        this.workspace = workspace;
        this.quick = quick;
        table = DataSet.folder(root).resolve("tables/iscx-vpn-15s.arff");
    }

    void run() throws IOException, InterruptedException {
        if (Files.exists(table)) {
            runBesideR();
        } else {
            System.err.println("Skipping the comparison with R: " + table + " is absent");
        }
        int threads = Runtime.getRuntime().availableProcessors();
        for (int rows : quick ? new int[] {300_000} : new int[] {300_000, 3_000_000}) {
            System.err.println("Training on " + rows + " rows");
            C50Task task = C50Task.noisy(rows, LARGE_FEATURES, LARGE_LABELS);
            long startNs = System.nanoTime();
            TreeEnsemble trees = task.fit(LARGE_TRIALS, threads);
            double seconds = (System.nanoTime() - startNs) / 1e9;
            int leaves = trees.trees().stream().mapToInt(Tree::leafCount).sum() / LARGE_TRIALS;
            large.add(List.of(
                    format("%,.0f", rows), format("%.0f", threads), format("%.1f", seconds), format("%,.0f", leaves)));
        }
    }

    String markdown() {
        return besideR.markdown() + large.markdown();
    }

    private void runBesideR() throws IOException, InterruptedException {
        C50Task odd = C50Task.everyOtherRow(table, 0);
        C50Task even = C50Task.everyOtherRow(table, 1);
        int rounds = quick ? 1 : ROUNDS;
        besideR.note(
                "Odd rows train and even rows test. Processor time of one thread, warm, the best of " + rounds + ".");
        // Warms up the JIT compiler.
        ours(odd, even, TRIALS[TRIALS.length - 1], 2);
        for (int trials : TRIALS) {
            System.err.println("Training " + trials + " trials");
            Score ours = ours(odd, even, trials, rounds);
            Score theirs = theirs(trials, rounds);
            besideR.add(List.of(
                    format("%.0f", trials),
                    format("%.3f", ours.accuracy),
                    format("%.3f", theirs.accuracy),
                    format("%,.0f", ours.training * 1e3),
                    format("%,.0f", theirs.training * 1e3),
                    format("%,.1f", ours.labelling * 1e3),
                    format("%,.0f", theirs.labelling * 1e3)));
        }
    }

    private static Score ours(C50Task odd, C50Task even, int trials, int rounds) {
        Score best = new Score(Double.NaN, Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY);
        for (int round = 0; round < rounds; round++) {
            double start = processorSeconds();
            TreeEnsemble trees = odd.fit(trials, 1);
            double trained = processorSeconds();
            double accuracy = even.accuracy(trees);
            best = new Score(
                    accuracy,
                    Math.min(best.training, trained - start),
                    Math.min(best.labelling, processorSeconds() - trained));
        }
        return best;
    }

    /** All NaN, with a note, if R or its package C50 is missing. */
    private Score theirs(int trials, int rounds) throws IOException, InterruptedException {
        Path script = Files.writeString(workspace.file("c50.R"), R_SCRIPT);
        Path result = workspace.file("c50.txt");
        try {
            Program.of("Rscript", script, table, trials, rounds, result).run();
        } catch (IOException e) {
            besideR.note("No figures of R for " + trials + " trials, which need Rscript and its package C50: "
                    + e.getMessage() + ".");
            return new Score(Double.NaN, Double.NaN, Double.NaN);
        }
        double[] parts = Arrays.stream(Files.readString(result).split(" ", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
        return new Score(parts[0], parts[1], parts[2]);
    }

    private static String format(String pattern, double value) {
        return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, pattern, value);
    }
}
