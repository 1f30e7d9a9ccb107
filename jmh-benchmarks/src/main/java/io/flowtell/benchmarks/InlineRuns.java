package io.flowtell.benchmarks;

import static io.flowtell.benchmarks.Comparison.speedAtLeast;

import io.flowtell.internal.inference.ModelFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.openjdk.jmh.util.ListStatistics;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Measures {@code flowtell inline} on a router, beside a second router that has its marking rules and no queue. */
final class InlineRuns {
    private static final String BASELINE = "no queue";
    private static final int MAX_KILL_ROUNDS = 3;

    private final ResultTable table = new ResultTable("Inline");
    private final Workspace workspace;
    private final int rounds;
    private long connectionsThroughFlowtell;

    private interface Measurement {
        double of(RoutedPath path) throws IOException, InterruptedException;
    }

    private record Medians(double inline, double baseline) {}

    InlineRuns(Workspace workspace, int rounds) {
        this.workspace = workspace;
        this.rounds = rounds;
    }

    /** Needs root. */
    void run() throws IOException, InterruptedException {
        Program flowtell = workspace
                .flowtell()
                .with("inline", "-m", workspace.model(), "--queue", 0, "--policy", policyForEveryLabel());
        try (RoutedPath inline = new RoutedPath("inline");
                RoutedPath baseline = new RoutedPath("baseline")) {
            inline.open();
            baseline.open();
            installWithoutQueue(baseline, flowtell);
            compare(inline, baseline, flowtell);
            recover(inline, flowtell, "KILL", 100);
            recover(inline, flowtell, "STOP", 2000);
        }
    }

    String markdown() {
        return table.markdown();
    }

    private void compare(RoutedPath inline, RoutedPath baseline, Program flowtell)
            throws IOException, InterruptedException {
        Path stats = workspace.file("inline.json");
        Process running = start(inline, flowtell.with("--stats", stats));

        Medians connections = race("Connections", inline, baseline, path -> {
            String[] figures = client(path, RoutedPath.peer("connections")).split(" ", -1);
            connectionsThroughFlowtell += path.equals(inline) ? Long.parseLong(figures[1]) : 0;
            return Double.parseDouble(figures[0]);
        });
        Medians bulk = race("Bulk", inline, baseline, InlineRuns::gigabitsPerSecond);
        Medians delay = race(
                "First packets",
                inline,
                baseline,
                path -> Double.parseDouble(client(path, RoutedPath.peer("first-packets"))));

        running.toHandle().destroy();
        running.waitFor();
        JsonNode counts = new ObjectMapper().readTree(stats.toFile());
        if (counts.path("verdicts").asLong() < connectionsThroughFlowtell
                || counts.path("dropped").valueStream().anyMatch(packets -> packets.asLong() > 0)) {
            throw new IOException("not all " + connectionsThroughFlowtell + " connections were classified: " + counts);
        }
        table.add(
                "Bulk TCP, time a gigabit",
                1e3 / bulk.inline,
                " ms",
                speedAtLeast(BASELINE, 0.95),
                1e3 / bulk.baseline);
        table.add("Added to a first packet", delay.inline - delay.baseline, " µs", List.of(Target.atMost(100, " µs")));
        table.add(
                "New connections, time each",
                1e6 / connections.inline,
                " µs",
                speedAtLeast(BASELINE, 0.5),
                1e6 / connections.baseline);
        table.note("Medians of " + rounds + " interleaved rounds. Client, router and server share the cores. "
                + TrafficPeer.CONCURRENT_CONNECTIONS + " connections run at once; each got a verdict, and no packet"
                + " bypassed the queue.");
    }

    /** The first round warms both up, and does not count. */
    private Medians race(String work, RoutedPath inline, RoutedPath baseline, Measurement measurement)
            throws IOException, InterruptedException {
        ListStatistics with = new ListStatistics();
        ListStatistics without = new ListStatistics();
        for (int round = 0; round <= rounds; round++) {
            double inlineFigure = measurement.of(inline);
            double baselineFigure = measurement.of(baseline);
            System.err.printf(
                    "%s: round %d of %d: %.1f beside %.1f%n", work, round, rounds, inlineFigure, baselineFigure);
            if (round > 0) {
                with.addValue(inlineFigure);
                without.addValue(baselineFigure);
            }
        }
        return new Medians(with.getPercentile(50), without.getPercentile(50));
    }

    private void recover(RoutedPath path, Program flowtell, String signal, int targetMs)
            throws IOException, InterruptedException {
        ListStatistics ms = new ListStatistics();
        for (int round = 0; round < Math.min(rounds, MAX_KILL_ROUNDS); round++) {
            Process running = start(path, flowtell);
            ms.addValue(
                    Double.parseDouble(client(path, RoutedPath.peer("signal").with(signal, running.pid()))));
            running.destroyForcibly().waitFor();
        }
        table.add(
                "Until a new connection passes after `kill -" + signal + "`",
                ms.getPercentile(50),
                " ms",
                List.of(Target.atMost(targetMs, " ms")));
    }

    /** So that every flow is marked, and every packet rewritten. */
    private Path policyForEveryLabel() throws IOException, InterruptedException {
        StringBuilder policy = new StringBuilder("label,action,value\n");
        for (String label : ModelFile.read(workspace.model()).verdictLabels()) {
            policy.append(CSVFormat.DEFAULT.format(label, "dscp", "AF21")).append('\n');
        }
        return Files.writeString(workspace.file("policy.csv"), policy);
    }

    /** In place of the queue, a rule gives each connection the first label's mark. */
    private void installWithoutQueue(RoutedPath path, Program flowtell) throws IOException, InterruptedException {
        String rules = path.output("router", flowtell.with("--dry-run"));
        String mark = rules.replaceFirst("(?s).*?--mark (\\S+) -m comment --comment \\S+ -j DSCP.*", "$1");
        Path file = Files.writeString(
                workspace.file("baseline.rules"),
                rules.substring(rules.indexOf("*mangle")).replaceFirst("NFQUEUE .*", "CONNMARK --set-xmark " + mark));
        path.output("router", Program.of("iptables-restore", file));
    }

    private static Process start(RoutedPath path, Program flowtell) throws IOException {
        Process process = path.start("router", flowtell);
        RoutedPath.awaitLine(process, "inline on queue");
        return process;
    }

    private static double gigabitsPerSecond(RoutedPath path) throws IOException, InterruptedException {
        String report =
                client(path, Program.of("iperf3", "--client", RoutedPath.SERVER_ADDRESS, "--time", 2, "--json"));
        return new ObjectMapper()
                        .readTree(report)
                        .requiredAt("/end/sum_received/bits_per_second")
                        .asDouble()
                / 1e9;
    }

    private static String client(RoutedPath path, Program program) throws IOException, InterruptedException {
        return path.output("client", program).strip();
    }
}
