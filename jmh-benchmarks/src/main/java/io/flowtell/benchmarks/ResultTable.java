package io.flowtell.benchmarks;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;

/** A Markdown table of figures beside their peers and targets, with notes below it. */
final class ResultTable {
    private static final MathContext SIGNIFICANT_DIGITS = new MathContext(3);

    private final String title;
    private final List<String> rows = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    ResultTable(String title) {
        this.title = title;
    }

    /** To three significant digits, followed by the unit. */
    static String format(double figure, String unit) {
        return BigDecimal.valueOf(figure).round(SIGNIFICANT_DIGITS).toPlainString() + unit;
    }

    /** A row without a peer, whose targets bound the figure. */
    void add(String work, double figure, String unit, List<Target> targets) {
        addRow(work, format(figure, unit), "", "", figure, targets);
    }

    /** A row of two times in one unit, whose targets bound their ratio. */
    void add(String work, double time, String unit, Comparison comparison, double peerTime) {
        double ratio = comparison.ratio().of(time, peerTime);
        addRow(
                work,
                format(time, unit),
                comparison.peer() + ": " + format(peerTime, unit),
                format(ratio, comparison.ratio().unit),
                ratio,
                comparison.targets());
    }

    void note(String sentence) {
        notes.add(sentence);
    }

    /** Empty if there are no rows. */
    String markdown() {
        if (rows.isEmpty()) {
            return "";
        }
        return "\n### " + title
                + "\n\n| Work | Flowtell | Peer | Ratio | Target | Result |\n|---|--:|---|---|---|---|\n"
                + String.join("", rows)
                + (notes.isEmpty() ? "" : "\n" + String.join("\n", notes) + "\n");
    }

    private void addRow(String work, String figure, String peer, String ratio, double judged, List<Target> targets) {
        String bounds = targets.stream().map(Target::text).collect(joining("; "));
        String results = targets.stream()
                .map(target -> target.isMetBy(judged) ? "met" : "**missed**")
                .collect(joining("; "));
        rows.add("| " + String.join(" | ", work, figure, peer, ratio, bounds, results) + " |\n");
    }
}
