package io.flowtell.cli;

import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.inference.Axis;
import io.flowtell.internal.inference.Clusters;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.UnknownGroups;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The text that describes a model's clusters to people. */
final class ClusterReports {
    private static final int MOST_COLUMNS = 6;
    private static final int MOST_CANDIDATES = 10;

    /** What people know a kind of flow by. */
    private static final List<String> FIRST_SHOWN = List.of(
            "tx_bytes",
            "rx_bytes",
            "tx_packets",
            "rx_packets",
            "rx_duration",
            "rx_bps",
            "flow_duration",
            "total_fwd_packet",
            "total_bwd_packets",
            "total_length_of_fwd_packet",
            "total_length_of_bwd_packet");

    private ClusterReports() {}

    /** Empty if the model has none. */
    static String clusters(Model model) {
        Clusters clusters = model.best().clusters();
        if (clusters == null) {
            return "";
        }
        List<Integer> shown = IntStream.range(0, clusters.axes().size())
                .boxed()
                .sorted(Comparator.comparingInt(axis -> rank(clusters.axes().get(axis))))
                .limit(MOST_COLUMNS)
                .toList();
        boolean named = clusters.kind() == Clusters.Kind.FLOW_CLASSES;
        List<String> header = new ArrayList<>(List.of(named ? "flow class" : "medoid", "flows"));
        shown.forEach(axis -> header.add(clusters.axes().get(axis).feature().name()));
        TextTable table = new TextTable().row(header);
        for (int label = 0; label < model.labels().size(); label++) {
            List<Clusters.Cluster> ofLabel = clusters.byLabel().get(label);
            for (int index = 0; index < ofLabel.size(); index++) {
                Clusters.Cluster cluster = ofLabel.get(index);
                String number = Integer.toString(index + 1);
                List<String> cells = new ArrayList<>(List.of(
                        model.labels().get(label) + "/" + number
                                + (cluster.name().equals(number) ? "" : " " + cluster.name()),
                        TextTable.count(cluster.flows())));
                shown.forEach(axis -> cells.add(
                        rounded(clusters.axes().get(axis).value(cluster.centre().get(axis)))));
                table.row(cells);
            }
        }
        return (named
                        ? "A typical flow of each class (flowtell name gives them names):\n"
                        : "The flows that make each thumbprint:\n")
                + table;
    }

    /** Empty if there are none. */
    static String candidates(List<UnknownGroups.Group> groups) {
        TextTable table = new TextTable().row("service", "flows", "bytes a flow", "servers", "such as");
        for (UnknownGroups.Group group : groups.subList(0, Math.min(MOST_CANDIDATES, groups.size()))) {
            table.row(
                    IpProtocol.name(group.protocol())
                            + (group.port() == 0 ? "" : "/" + (group.port() < 0 ? "high" : group.port())),
                    TextTable.count(group.flows()),
                    TextTable.count(group.bytes() / group.flows()),
                    TextTable.count(group.servers()),
                    group.server().getHostAddress());
        }
        return groups.isEmpty()
                ? ""
                : "Unknown flows that may be new applications (" + groups.size() + " groups):\n" + table;
    }

    private static int rank(Axis axis) {
        int rank = FIRST_SHOWN.indexOf(axis.feature().name());
        return rank < 0 ? FIRST_SHOWN.size() : rank;
    }

    private static String rounded(double value) {
        return Math.abs(value) >= 10 ? TextTable.count(Math.round(value)) : String.format(Locale.ROOT, "%.2f", value);
    }
}
