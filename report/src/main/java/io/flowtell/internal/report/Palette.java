package io.flowtell.internal.report;

import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.LabelTotals;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Gives the labels that matter most, by bytes or by flows, a colour each. The rest share one. */
final class Palette {
    static final int COLOURS = 7;
    private static final String OTHER = "other";

    /** What is drawn in one colour. */
    record Series(String name, String colour, List<String> labels) {}

    private final List<Series> series = new ArrayList<>();

    /** @param totals most bytes first */
    Palette(List<LabelTotals.Total> totals) {
        double bytes = totals.stream().mapToDouble(LabelTotals.Total::bytes).sum();
        double flows = totals.stream().mapToDouble(LabelTotals.Total::flows).sum();
        Set<String> chosen = totals.stream()
                .filter(total -> !total.label().equals(Model.UNKNOWN))
                .sorted(Comparator.comparingDouble(total -> -Math.max(total.bytes() / bytes, total.flows() / flows)))
                .limit(COLOURS)
                .map(LabelTotals.Total::label)
                .collect(Collectors.toSet());
        List<String> others =
                new ArrayList<>(totals.stream().map(LabelTotals.Total::label).toList());
        for (String label : others) {
            if (chosen.contains(label)) {
                series.add(new Series(label, "c" + series.size(), List.of(label)));
            }
        }
        others.removeAll(chosen);
        boolean unknown = others.remove(Model.UNKNOWN);
        if (!others.isEmpty()) {
            series.add(new Series(others.size() == 1 ? others.getFirst() : others.size() + " more", OTHER, others));
        }
        if (unknown) {
            series.add(new Series(Model.UNKNOWN, "unknown", List.of(Model.UNKNOWN)));
        }
    }

    /** From the bottom of a stack to its top. */
    List<Series> series() {
        return series;
    }

    String colourOf(String label) {
        return series.stream()
                .filter(one -> one.labels.contains(label))
                .map(Series::colour)
                .findFirst()
                .orElse(OTHER);
    }
}
