package io.flowtell.internal.report;

import static io.flowtell.internal.report.Units.bytes;
import static io.flowtell.internal.report.Units.count;
import static io.flowtell.internal.report.Units.percent;
import static j2html.TagCreator.code;
import static j2html.TagCreator.each;
import static j2html.TagCreator.small;
import static j2html.TagCreator.span;
import static j2html.TagCreator.text;

import io.flowtell.internal.capture.DropReason;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.LabelTotals;
import io.flowtell.internal.pipeline.Statistics;
import io.flowtell.internal.report.Table.Column;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The page of a run's traffic. */
final class TrafficPage {
    private static final int LABELS_OF_A_HOST = 3;

    private final List<String> labels;
    private final List<LabelTotals.Total> totals;
    private final Timeline timeline;
    private final Statistics statistics;
    private final Palette palette;
    private final long allBytes;
    private final long allFlows;

    /** @param labels by number */
    TrafficPage(List<String> labels, List<LabelTotals.Total> totals, Timeline timeline, Statistics statistics) {
        this.labels = labels;
        this.totals = totals;
        this.timeline = timeline;
        this.statistics = statistics;
        palette = new Palette(totals);
        allBytes = totals.stream().mapToLong(LabelTotals.Total::bytes).sum();
        allFlows = totals.stream().mapToLong(LabelTotals.Total::flows).sum();
    }

    String render(TopHosts clients, TopHosts servers, String origin, List<String> caveats) {
        List<String> warnings = new ArrayList<>(caveats);
        warnings.addAll(statistics.warnings());
        List<DomContent> parts =
                new ArrayList<>(List.of(Page.warnings("This page may not show all the traffic", warnings), headline()));
        String summary = "The run saw no flows.";
        if (timeline.size() > 0) {
            summary = TimeAxis.describe(timeline);
            parts.add(new TimeCharts(timeline, labels, palette).draw());
            parts.add(applications());
            parts.add(Page.pair(hosts("client", "opened", clients), hosts("server", "received", servers)));
        } else if (allFlows > 0) {
            summary = "The table does not say when its flows were.";
            parts.add(applications());
        }
        parts.add(leftOut());
        return Page.render("Traffic by application", summary, origin, parts);
    }

    private DomContent headline() {
        long unknown = totals.stream()
                .filter(total -> total.label().equals(Model.UNKNOWN))
                .mapToLong(LabelTotals.Total::bytes)
                .sum();
        long named = totals.stream()
                .filter(total -> !total.label().equals(Model.UNKNOWN))
                .count();
        return Page.figures(
                Page.figure("Traffic", bytes((double) allBytes), "in both directions"),
                Page.figure(
                        "Flows",
                        count(allFlows),
                        "with "
                                + count(
                                        totals.stream()
                                                .mapToLong(LabelTotals.Total::packets)
                                                .sum(),
                                        "packet")),
                Page.figure("Applications", count(named), "of " + count(labels.size() - 1) + " in the model"),
                Page.figure("Unknown", percent((double) unknown, (double) allBytes), "of the bytes"));
    }

    private DomContent applications() {
        Table table = new Table(
                Column.words("Application"),
                Column.figures("Flows"),
                Column.minor("Packets"),
                Column.figures("Bytes"),
                Column.figures("Share"),
                Column.bars());
        for (LabelTotals.Total total : totals) {
            String colour = palette.colourOf(total.label());
            String share = percent((double) total.bytes(), (double) allBytes);
            table.row(
                    Page.keyed(colour, total.label()),
                    count(total.flows()),
                    count(total.packets()),
                    exactly(total.bytes()),
                    share,
                    Table.bar((double) total.bytes() / Math.max(1, allBytes), colour, share + " of the bytes"));
        }
        return Page.card(
                "applications",
                "Applications",
                "As the model labelled them. Bytes are whole IP packets; a kB is 1,000.",
                table.draw());
    }

    private DomContent hosts(String role, String verb, TopHosts top) {
        Table table = new Table(
                Column.words("Address and main applications"), Column.figures("Flows"), Column.figures("Bytes"));
        for (TopHosts.Host host : top.hosts()) {
            Stream<DomContent> main = host.bytesByLabel().entrySet().stream()
                    .sorted(Map.Entry.<Integer, Long>comparingByValue().reversed())
                    .limit(LABELS_OF_A_HOST)
                    .map(part -> span(
                            Page.keyed(palette.colourOf(labels.get(part.getKey())), labels.get(part.getKey())),
                            text(" " + percent(part.getValue().doubleValue(), (double) host.bytes()))));
            table.row(
                    each(text(host.endpoint().address(false)), small().with(main)),
                    count(host.flows()),
                    exactly(host.bytes()));
        }
        String explanation = top.shortfall() == 0
                ? count(top.known(), "host") + " " + verb + " flows. Bytes count both directions."
                : "These counts are lower bounds: there were more than " + count(HostCounts.CAPACITY)
                        + " pairs of a host and an application, so light ones were forgotten. A host may lack up to "
                        + bytes((double) top.shortfall()) + " for each application.";
        return Page.card(role + "s", "Top " + role + "s", explanation, table.draw());
    }

    private DomContent leftOut() {
        Table table = new Table(Column.words("Reason"), Column.figures("Packets"));
        statistics
                .skipped()
                .forEach((reason, packets) -> addReason(table, "Skipped", reason, reason.explanation(), packets));
        statistics
                .dropped()
                .forEach((reason, packets) -> addReason(table, "Dropped", reason, explanation(reason), packets));
        long skipped = statistics.skippedPackets();
        long dropped = statistics.droppedPackets();
        String read = "The run read " + count(statistics.packets(), "packet");
        return skipped + dropped == 0
                ? Page.card("left-out", "Packets left out", read + ". None was skipped or dropped.")
                : Page.card(
                        "left-out",
                        "Packets left out",
                        read + ", and skipped " + count(skipped) + ". Dropped: " + count(dropped) + ".",
                        table.draw());
    }

    private static void addReason(Table table, String fate, Enum<?> reason, String explanation, long packets) {
        if (packets > 0) {
            table.row(
                    each(text(fate + " because " + explanation), small(code(Statistics.nameOf(reason)))),
                    count(packets));
        }
    }

    private static String explanation(DropReason reason) {
        return switch (reason) {
            case CUT_FILE -> "the file ends in the middle of them";
            case RING_FULL -> "they came faster than the workers could take them";
            case KERNEL -> "the kernel's capture buffer was full";
            case INTERFACE -> "the interface or its driver had no room for them";
            case BYPASSED -> "the netfilter queue was full, so the kernel forwarded them unseen";
        };
    }

    private static DomContent exactly(long amount) {
        return span(bytes((double) amount)).withTitle(count(amount, "byte"));
    }
}
