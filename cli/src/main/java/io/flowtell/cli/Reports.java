package io.flowtell.cli;

import static io.flowtell.cli.TextTable.count;
import static io.flowtell.cli.TextTable.score;

import io.flowtell.internal.pipeline.LabelTotals;
import io.flowtell.internal.pipeline.Statistics;
import io.flowtell.internal.training.ConfusionMatrix;
import io.flowtell.internal.training.Evaluation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The text that commands print for people. */
final class Reports {
    private Reports() {}

    static String totals(List<LabelTotals.Total> totals, Statistics statistics) {
        LabelTotals.Total all = new LabelTotals.Total(
                "total",
                totals.stream().mapToLong(LabelTotals.Total::flows).sum(),
                totals.stream().mapToLong(LabelTotals.Total::packets).sum(),
                totals.stream().mapToLong(LabelTotals.Total::bytes).sum());
        List<LabelTotals.Total> rows = new ArrayList<>(totals);
        rows.add(all);
        TextTable table = new TextTable().row("label", "flows", "packets", "bytes", "share");
        for (LabelTotals.Total row : rows) {
            // A table may have no column of bytes.
            double part = all.bytes() > 0
                    ? 100.0 * row.bytes() / all.bytes()
                    : 100.0 * row.flows() / Math.max(1, all.flows());
            String share = String.format(Locale.ROOT, "%.1f%%", part);
            table.row(row.label(), count(row.flows()), count(row.packets()), count(row.bytes()), share);
        }
        StringBuilder text = new StringBuilder(table.toString());
        statistics.skipped().forEach((reason, packets) -> {
            if (packets > 0) {
                text.append("Skipped " + count(packets) + " of " + count(statistics.packets()) + " packets ("
                        + Statistics.nameOf(reason) + "): " + reason.explanation() + "\n");
            }
        });
        return text.toString();
    }

    static String evaluation(Evaluation evaluation) {
        List<String> lines = new ArrayList<>(List.of(evaluation.labelled().describe()));
        lines.add(String.format(
                Locale.ROOT,
                "Labelled unknown: %.1f%%. Calibration error: %s.",
                100 * evaluation.unknownRate(),
                score(evaluation.reliability().error())));
        if (evaluation.paddedHellos() != null) {
            lines.add("With ClientHellos padded as Encrypted ClientHello would: weighted F1 "
                    + score(evaluation.paddedHellos().weightedF1()) + ".");
        }
        if (evaluation.portOnly() != null) {
            lines.add("By the server port alone: weighted F1 "
                    + score(evaluation.portOnly().weightedF1()) + ".");
        }
        evaluation.shortcuts().forEach(shortcut -> lines.add("Caution: " + Terminal.printable(shortcut)));
        lines.removeIf(String::isEmpty);
        return scores("All flows", evaluation.allFlows()) + "\n"
                + scores("Flows of " + Evaluation.LONG_FLOW_PACKETS + " or more packets", evaluation.longFlows()) + "\n"
                + String.join("\n", lines) + "\n";
    }

    private static String scores(String title, ConfusionMatrix matrix) {
        if (matrix.flows() == 0) {
            return title + ": none\n";
        }
        int[] labels = matrix.labelsInUse();
        TextTable classes = new TextTable().row("label", "flows", "precision", "recall", "F1", "specificity");
        List<String> header = new ArrayList<>(List.of("is \\ labelled"));
        for (int column = 1; column <= labels.length; column++) {
            header.add(Integer.toString(column));
        }
        TextTable confusion = new TextTable().row(header);
        for (int row = 0; row < labels.length; row++) {
            int label = labels[row];
            String name = matrix.labels().get(label);
            classes.row(
                    name,
                    count(matrix.flows(label)),
                    score(matrix.precision(label)),
                    score(matrix.recall(label)),
                    score(matrix.f1(label)),
                    score(matrix.specificity(label)));
            List<String> cells = new ArrayList<>(List.of(String.format(Locale.ROOT, "%2d %s", row + 1, name)));
            Arrays.stream(labels)
                    .mapToLong(given -> matrix.count(label, given))
                    .forEach(flows -> cells.add(flows == 0 ? "." : Long.toString(flows)));
            confusion.row(cells);
        }
        return title + " (" + count(matrix.flows()) + "): accuracy " + score(matrix.accuracy()) + ", weighted F1 "
                + score(matrix.weightedF1()) + ", macro F1 " + score(matrix.macroF1())
                + "\n95% interval of the accuracy "
                + score(matrix.accuracyInterval().low()) + " to "
                + score(matrix.accuracyInterval().high()) + ", kappa " + score(matrix.kappa())
                + "; recall is sensitivity\n\n" + classes + "\n"
                + confusion;
    }
}
