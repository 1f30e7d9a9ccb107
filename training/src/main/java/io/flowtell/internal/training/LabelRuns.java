package io.flowtell.internal.training;

import io.flowtell.internal.encoder.Feature;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Passes flows on, and notices if the windows of a table in row order give their labels away. */
final class LabelRuns implements ExampleCollector.Receiver {
    /** How far the rows must be on the way from chance to always repeating the label above. */
    private static final double SORTED = 0.5;

    private final boolean watches;
    private final ExampleCollector.Receiver receiver;
    private final Map<String, Long> rowsOfLabel = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private String latest = "";
    private long rows;
    private long repeats;

    LabelRuns(LabelledData data, List<Feature> columns, ExampleCollector.Receiver receiver) {
        watches = data.rowOrder() && Feature.windowLength(columns) > 1;
        this.receiver = receiver;
    }

    @Override
    public void onFlow(int capture, String label, FlowFacts facts, Values values) {
        if (watches) {
            rows++;
            repeats += label.equalsIgnoreCase(latest) ? 1 : 0;
            latest = label;
            rowsOfLabel.merge(label, 1L, Long::sum);
        }
        receiver.onFlow(capture, label, facts, values);
    }

    /** One caution if the rows are sorted by class, and otherwise none. */
    List<String> cautions() {
        if (rowsOfLabel.size() < 2) {
            return List.of();
        }
        double chance = rowsOfLabel.values().stream()
                .mapToDouble(count -> (double) count / rows * (count - 1) / (rows - 1))
                .sum();
        double repeating = (double) repeats / (rows - 1);
        if (repeating < chance + SORTED * (1 - chance)) {
            return List.of();
        }
        return List.of(String.format(
                Locale.ROOT,
                "The rows are sorted by class: %.1f%% have the label of the row above, where chance gives %.1f%%. So a window"
                        + " holds many flows of its own class, which mixed traffic would not give it, and the score is too"
                        + " high. Shuffle the rows to see by how much.",
                100 * repeating,
                100 * chance));
    }
}
