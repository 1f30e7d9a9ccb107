package io.flowtell.benchmarks;

import io.flowtell.internal.training.ConfusionMatrix;
import io.flowtell.internal.training.HistoryTrees;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** What the recurrent networks are compared with: boosted trees on one flow, and on summaries of its client's history. */
final class HistoryRuns {
    private static final int[] LENGTHS = {1, 5, 20, 115};

    private final Path iot;
    private final MarkdownTable table = new MarkdownTable(
            "Boosted trees on the networks' windows",
            List.of(
                    "Length",
                    "Training accuracy",
                    "Test accuracy",
                    "Precision",
                    "Recall",
                    "F1",
                    "Weighted F1",
                    "Training, s"),
            _ -> true);

    HistoryRuns(Path root) {
        iot = DataSet.folder(root).resolve("iot");
    }

    void run() throws IOException {
        for (int length : LENGTHS) {
            System.err.println("Training trees on " + length + " flows");
            double start = Machine.processorSeconds();
            HistoryTrees trees = new HistoryTrees(iot.resolve("train"), length);
            double seconds = Machine.processorSeconds() - start;
            ConfusionMatrix test = trees.score(iot.resolve("test"));
            List<String> cells = new ArrayList<>(List.of(Integer.toString(length)));
            DoubleStream.of(
                            trees.scoreTrainingPart().accuracy(),
                            test.accuracy(),
                            mean(test, test::precision),
                            mean(test, test::recall),
                            test.macroF1(),
                            test.weightedF1())
                    .forEach(score -> cells.add(String.format(Locale.ROOT, "%.3f", score)));
            cells.add(Long.toString(Math.round(seconds)));
            table.add(cells);
        }
    }

    String markdown() {
        return table.markdown();
    }

    private static double mean(ConfusionMatrix matrix, IntToDoubleFunction scoreOfLabel) {
        return IntStream.range(0, matrix.labels().size())
                .mapToDouble(scoreOfLabel)
                .average()
                .orElseThrow();
    }
}
