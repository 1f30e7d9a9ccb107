package io.flowtell.cli;

import static io.flowtell.cli.TextTable.count;
import static io.flowtell.cli.TextTable.score;

import io.flowtell.encoder.Feature;
import io.flowtell.encoder.Field;
import io.flowtell.encoder.FlowRules;
import io.flowtell.encoder.PacketNeeds;
import io.flowtell.inference.Model;
import io.flowtell.inference.Tree;
import io.flowtell.inference.TreeEnsemble;
import io.flowtell.inference.Validation;
import io.flowtell.pipeline.LabelTotals;
import io.flowtell.pipeline.Statistics;
import io.flowtell.training.ConfusionMatrix;
import io.flowtell.training.Evaluation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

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
            String share = String.format(Locale.ROOT, "%.1f%%", 100.0 * row.bytes() / Math.max(1, all.bytes()));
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
        return scores("All flows", evaluation.allFlows()) + "\n"
                + scores("Flows of " + Evaluation.LONG_FLOW_PACKETS + " or more packets", evaluation.longFlows());
    }

    static String model(Model model) {
        PacketNeeds needs = model.needs();
        FlowRules rules = model.rules();
        List<Tree> trees = ((TreeEnsemble) model.best().predictor()).trees();
        String fields = model.best().features().stream()
                .map(Feature::field)
                .distinct()
                .sorted()
                .map(Field::id)
                .collect(Collectors.joining(", "));
        return String.format(
                        Locale.ROOT,
                        """
                        Classifier     %s: %d trees of up to %d leaves, on %d features
                        Fields         %s
                        Reads          the headers of %d packets, and %d packets that carry data
                        Decides        by packet %d or after %d s at the latest
                        Flows end      after %d s of silence for TCP, else %d s; a record runs for %d s
                        Partial flows  %s
                        Tunnels        %s; VLAN and tunnel ids %s flows

                        """,
                        Terminal.printable(model.best().name()),
                        trees.size(),
                        trees.stream().mapToInt(Tree::leafCount).max().orElse(0),
                        model.best().features().size(),
                        fields,
                        needs.headerPackets(),
                        needs.dataPackets(),
                        rules.decisionPackets(),
                        rules.decisionDeadline().toSeconds(),
                        rules.tcpIdle().toSeconds(),
                        rules.otherIdle().toSeconds(),
                        rules.activeTimeout().toSeconds(),
                        model.knowsPartialFlows() ? "classified" : "labelled unknown",
                        rules.decoding().keepTunnels() ? "kept as they are" : "opened",
                        rules.decoding().separateSegments() ? "separate" : "do not separate")
                + validation(model);
    }

    static String validation(Model model) {
        Validation validation = model.validation();
        TextTable candidates = new TextTable().row("features", "accuracy", "weighted F1", "macro F1", "");
        for (Validation.Candidate candidate : validation.candidates()) {
            candidates.row(
                    candidate.name(),
                    score(candidate.accuracy()),
                    score(candidate.weightedF1()),
                    score(candidate.macroF1()),
                    candidate.name().equals(model.best().name()) ? "chosen" : "");
        }
        TextTable classes = new TextTable().row("label", "flows", "captures", "F1");
        for (int label = 0; label < model.labels().size(); label++) {
            Validation.ClassScore score = validation.classes().get(label);
            classes.row(model.labels().get(label), count(score.flows()), count(score.captures()), score(score.f1()));
        }
        String notes = validation.notes().stream()
                .map(note -> "Note: " + Terminal.printable(note) + "\n")
                .collect(Collectors.joining());
        return "Validated on " + Terminal.printable(validation.method()) + "\n\n" + candidates + "\n" + classes
                + (notes.isEmpty() ? "" : "\n" + notes);
    }

    private static String scores(String title, ConfusionMatrix matrix) {
        if (matrix.flows() == 0) {
            return title + ": none\n";
        }
        int[] labels = matrix.labelsInUse();
        TextTable classes = new TextTable().row("label", "flows", "precision", "recall", "F1");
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
                    score(matrix.f1(label)));
            List<String> cells = new ArrayList<>(List.of(String.format(Locale.ROOT, "%2d %s", row + 1, name)));
            Arrays.stream(labels)
                    .mapToLong(given -> matrix.count(label, given))
                    .forEach(flows -> cells.add(flows == 0 ? "." : Long.toString(flows)));
            confusion.row(cells);
        }
        return title + " (" + count(matrix.flows()) + "): accuracy " + score(matrix.accuracy()) + ", weighted F1 "
                + score(matrix.weightedF1()) + ", macro F1 " + score(matrix.macroF1()) + "\n\n" + classes + "\n"
                + confusion;
    }
}
