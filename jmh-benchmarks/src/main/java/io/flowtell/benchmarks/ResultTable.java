package io.flowtell.benchmarks;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;

/** A Markdown table of figures beside their peers and targets, with notes below it. */
final class ResultTable {
    private static final MathContext SIGNIFICANT_DIGITS = new MathContext(3);
    private static final int FIGURE_COLUMN = 1;

    private final MarkdownTable table;

    ResultTable(String title) {
        table = new MarkdownTable(
                title,
                List.of("Work", "Flowtell", "Peer", "Ratio", "Target", "Result"),
                column -> column == FIGURE_COLUMN);
    }

    /** To three significant digits, followed by the unit. */
    static String format(double figure, String unit) {
        return BigDecimal.valueOf(figure).round(SIGNIFICANT_DIGITS).toPlainString() + unit;
    }

    /** Rounded to a whole number, with commas between the thousands. */
    static String whole(double figure) {
        return String.format(Locale.ROOT, "%,.0f", figure);
    }

    /** A row without a peer, whose targets bound the figure. */
    void add(String work, double figure, String unit, List<Target> targets) {
        addRow(work, format(figure, unit), "", "", figure, targets);
    }

    /** A row with a count, in full. */
    void addCount(String work, long count, List<Target> targets) {
        addRow(work, whole((double) count), "", "", (double) count, targets);
    }

    /** A row with a part of a whole, in percent and rounded down, so that no loss reads as 100%. */
    void addShare(String work, long part, long all, List<Target> targets) {
        BigDecimal percent = BigDecimal.valueOf(100 * part).divide(BigDecimal.valueOf(all), 3, RoundingMode.DOWN);
        addRow(work, percent + "%", "", "", percent.doubleValue(), targets);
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
        table.note(sentence);
    }

    /** Empty if there are no rows. */
    String markdown() {
        return table.markdown();
    }

    private void addRow(String work, String figure, String peer, String ratio, double judged, List<Target> targets) {
        String bounds = targets.stream().map(Target::text).collect(joining("; "));
        String results =
                targets.stream().map(target -> target.verdictOn(judged)).collect(joining("; "));
        table.add(List.of(work, figure, peer, ratio, bounds, results));
    }
}
