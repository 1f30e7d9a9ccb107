package io.flowtell.internal.report;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.li;
import static j2html.TagCreator.ol;

import j2html.tags.DomContent;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleFunction;

/** Bytes and flows over time, stacked by label. */
final class TimeCharts {
    private interface Measure {
        double of(int label, int bucket);
    }

    private final Timeline timeline;
    private final List<String> labels;
    private final List<Palette.Series> series;
    private final TimeAxis time;

    /** @param labels by number */
    TimeCharts(Timeline timeline, List<String> labels, Palette palette) {
        this.timeline = timeline;
        this.labels = labels;
        series = palette.series();
        time = new TimeAxis(timeline);
    }

    DomContent draw() {
        String per = " per " + Units.duration(timeline.widthNs()).replaceFirst("^1 ", "");
        boolean cut = time.periods().size() > 1;
        return Page.card(
                "time",
                "Over time",
                "Times are UTC. A flow counts when it starts, and its bytes are spread evenly over its duration."
                        + (cut ? " Long silences, shaded, are cut out between the numbered periods." : ""),
                Page.legend(series.stream()
                        .map(one -> Page.keyed(one.colour(), one.name()))
                        .toList()),
                chart("Bytes" + per, timeline::bytes, Units::bytes, Units::bytes),
                chart("New flows" + per, timeline::flows, Units::brief, flows -> Units.count(Math.round(flows))),
                cut
                        ? ol(each(time.periods(), period -> li(time.describe(period))))
                                .withClass("periods")
                        : each());
    }

    private DomContent chart(
            String heading, Measure measure, DoubleFunction<String> onAxis, DoubleFunction<String> inTooltip) {
        double[][] edges = stack(measure);
        double highest = Arrays.stream(edges[series.size()]).max().orElseThrow();
        Chart chart = new Chart(heading, time.axis(), Axis.linear(0, highest, 1, onAxis));
        for (int i = 1; i < time.periods().size(); i++) {
            TimeAxis.Period before = time.periods().get(i - 1);
            TimeAxis.Period after = time.periods().get(i);
            chart.strip(
                    (double) before.endColumn(),
                    (double) after.firstColumn(),
                    "gap",
                    "No traffic for " + Units.duration((after.firstKey() - before.lastKey() - 1) * timeline.widthNs()));
        }
        for (int layer = 0; layer < series.size(); layer++) {
            chart.columns(edges[layer], edges[layer + 1], series.get(layer).colour());
        }
        for (int bucket = 0; bucket < timeline.size(); bucket++) {
            int column = time.columnOf(bucket);
            StringBuilder tooltip = new StringBuilder(
                    time.startOf(timeline.key(bucket)) + "\nTotal: " + inTooltip.apply(edges[series.size()][column]));
            for (int layer = series.size() - 1; layer >= 0; layer--) {
                double value = edges[layer + 1][column] - edges[layer][column];
                if (value >= 0.5) {
                    tooltip.append("\n" + series.get(layer).name() + ": " + inTooltip.apply(value));
                }
            }
            chart.strip(column, column + 1, "hover", tooltip.toString());
        }
        return div(h3(heading), chart.draw());
    }

    /** By column: the bottom of each series, and then the top of the last. */
    private double[][] stack(Measure measure) {
        double[][] edges = new double[series.size() + 1][time.columns()];
        for (int layer = 0; layer < series.size(); layer++) {
            edges[layer + 1] = edges[layer].clone();
            for (String label : series.get(layer).labels()) {
                int number = labels.indexOf(label);
                for (int bucket = 0; bucket < timeline.size(); bucket++) {
                    edges[layer + 1][time.columnOf(bucket)] += measure.of(number, bucket);
                }
            }
        }
        return edges;
    }
}
