package io.flowtell.internal.training;

import io.flowtell.internal.encoder.Feature;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.agrona.collections.Long2ObjectHashMap;

/** Passes flows on, and notices if the earlier flows of their windows give their labels away. */
final class LabelRuns implements ExampleCollector.Receiver {
    /** How far a table's rows must be on the way from chance to always repeating the label before. */
    private static final double SORTED = 0.5;

    /** The same for a client's flows, which come in bursts of one label even in mixed traffic. */
    private static final double UNMIXED = 0.98;

    /** Names from traffic may be countless, as may clients. Past this many, further ones are not watched. */
    private static final int MOST_WATCHED = 100_000;

    private final boolean watches;
    private final boolean rowOrder;
    private final ExampleCollector.Receiver receiver;
    private final Map<String, Long> flowsOfLabel = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Long2ObjectHashMap<String> latestOfClient = new Long2ObjectHashMap<>();
    private int currentCapture;
    private long flows;
    private long followers;
    private long repeats;

    LabelRuns(LabelledData data, List<Feature> columns, ExampleCollector.Receiver receiver) {
        watches = Feature.windowLength(columns) > 1;
        rowOrder = data.rowOrder();
        this.receiver = receiver;
    }

    @Override
    public void onFlow(int capture, String label, FlowFacts facts, Values values) {
        if (capture != currentCapture) {
            currentCapture = capture;
            latestOfClient.clear();
        }
        if (watches && latestOfClient.size() < MOST_WATCHED && flowsOfLabel.size() < MOST_WATCHED) {
            String before = latestOfClient.put(rowOrder ? 0 : facts.client(), label);
            flows++;
            followers += before == null ? 0 : 1;
            repeats += label.equalsIgnoreCase(before) ? 1 : 0;
            flowsOfLabel.merge(label, 1L, Long::sum);
        }
        receiver.onFlow(capture, label, facts, values);
    }

    /** One caution if a window seldom mixes labels, and otherwise none. */
    List<String> cautions() {
        if (flowsOfLabel.size() < 2 || followers == 0) {
            return List.of();
        }
        double chance = flowsOfLabel.values().stream()
                .mapToDouble(count -> (double) count / flows * (count - 1) / (flows - 1))
                .sum();
        double repeating = (double) repeats / followers;
        if (repeating < chance + (rowOrder ? SORTED : UNMIXED) * (1 - chance)) {
            return List.of();
        }
        return List.of(String.format(
                Locale.ROOT,
                rowOrder
                        ? "The rows are sorted by class: %.1f%% have the label of the row above, where chance gives %.1f%%. So a window"
                                + " holds many flows of its own class, which mixed traffic would not give it, and the score is too"
                                + " high. Shuffle the rows to see by how much."
                        : "Clients keep to one label: %.1f%% of flows have that of their client's flow before, where chance gives"
                                + " %.1f%%. That suits labels of devices. But where a client mixes classes, the score is far too"
                                + " high; train on such traffic, or with --sequence 1.",
                100 * repeating,
                100 * chance));
    }
}
