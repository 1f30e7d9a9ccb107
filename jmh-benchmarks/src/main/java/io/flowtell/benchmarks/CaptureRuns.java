package io.flowtell.benchmarks;

import static io.flowtell.benchmarks.ResultTable.whole;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.openjdk.jmh.util.ListStatistics;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Measures {@code classify -i} on a veth link, onto which tcpreplay plays the churn trace. Needs root. */
final class CaptureRuns {
    private static final int BURST_PACKETS = 4_000_000;
    private static final int SOAK_PACKETS_PER_SECOND = 100_000;
    private static final Duration SAMPLE_INTERVAL = Duration.ofSeconds(5);
    private static final double MEBIBYTE = 1 << 20;

    private final ResultTable table = new ResultTable("Live capture");
    private final Workspace workspace;
    private final int rounds;

    CaptureRuns(Workspace workspace, int rounds) {
        this.workspace = workspace;
        this.rounds = rounds;
    }

    /** Each round starts its program afresh, so the traffic meets a cold JVM. */
    void topSpeed() throws IOException, InterruptedException {
        Program burst = tcpreplay("--topspeed", "--limit", BURST_PACKETS);
        ListStatistics rates = new ListStatistics();
        long lost = 0;
        long lostByTcpdump = 0;
        try (RoutedPath path = new RoutedPath("capture")) {
            open(path);
            for (int round = 1; round <= rounds; round++) {
                Process flowtell = start(path);
                String report = path.output("client", burst);
                rates.addValue(number(report, "([\\d.]+) pps"));
                lost += sent(report) - stop(flowtell).path("flow_packets").asLong();

                Process tcpdump =
                        path.start("router", Program.of("tcpdump", "-i", "client", "-s", 128, "-w", "/dev/null"));
                RoutedPath.awaitLine(tcpdump, "listening");
                long sent = sent(path.output("client", burst));
                // It gets the last packets only when their block times out.
                Thread.sleep(Duration.ofMillis(1500));
                tcpdump.toHandle().destroy();
                lostByTcpdump += sent - (long) number(rest(tcpdump), "(\\d+) packets captured");
                System.err.println("Capture: after round " + round + " of " + rounds + ", lost " + lost + " beside "
                        + lostByTcpdump);
            }
        }
        table.add("tcpreplay's top speed", rates.getPercentile(50) / 1e6, "M packets/s", List.of());
        table.addCount("Lost by `tcpdump -s 128 -w /dev/null`", lostByTcpdump, List.of());
        table.addCount("Lost by Flowtell", lost, List.of(Target.atMost((double) lostByTcpdump, "")));
        table.note("Sums over " + rounds + " interleaved rounds of " + whole(BURST_PACKETS)
                + " packets, each against a newly started program.");
    }

    /** The budget is small, so that the table and the state file are full long before the comparison begins. */
    void soak(Duration length) throws IOException, InterruptedException {
        Path state = workspace.file("soak.state");
        Files.deleteIfExists(state);
        try (RoutedPath path = new RoutedPath("soak")) {
            open(path);
            Process flowtell = start(path, "--memory", "128M", "--state", state, "--metrics", 9464);

            Process sender = path.start(
                    "client",
                    tcpreplay(
                            "--pps",
                            SOAK_PACKETS_PER_SECOND,
                            "--loop",
                            0,
                            "--unique-ip",
                            "--duration",
                            length.toSeconds()));
            ListStatistics early = new ListStatistics();
            ListStatistics late = new ListStatistics();
            long rows = 0;
            for (long startNs = System.nanoTime(); !sender.waitFor(SAMPLE_INTERVAL); ) {
                double share = (double) (System.nanoTime() - startNs) / length.toNanos();
                double resident = PeakMemory.statusBytes(flowtell.toHandle(), "VmRSS") / MEBIBYTE;
                if (share >= 0.9 || (share >= 0.3 && share < 0.4)) {
                    (share >= 0.9 ? late : early).addValue(resident);
                }
                path.output(
                        "router",
                        Program.of("curl", "-sf", "--noproxy", "*", "127.0.0.1:9464/metrics", "127.0.0.1:9464/health"));
                rows += rotate();
            }
            long sent = sent(rest(sender));
            JsonNode counts = stop(flowtell);
            rows += rotate() + rotate();
            report(counts, sent, rows, early.getPercentile(50), late.getPercentile(50));
        }
        table.note("The soak runs for " + length.toSeconds() + " s at " + whole(SOAK_PACKETS_PER_SECOND)
                + " packets/s with `--memory 128M --state`, whose file counts as resident. Metrics are read and the rows rotated every "
                + SAMPLE_INTERVAL.toSeconds() + " s.");
    }

    String markdown() {
        return table.markdown();
    }

    private void report(JsonNode counts, long sent, long rows, double earlyMebibytes, double lateMebibytes) {
        List<Target> none = List.of(Target.exactly(0));
        long flows = counts.path("flows").asLong();
        long accounted =
                counts.path("flow_packets").asLong() + sum(counts.path("skipped")) + sum(counts.path("dropped"));
        table.addCount("Soak: packets sent", sent, List.of());
        table.addCount("Soak: packets dropped", sum(counts.path("dropped")), List.of());
        table.addCount("Soak: packets neither in a flow, skipped nor dropped", sent - accounted, none);
        table.addCount("Soak: flows", flows, List.of());
        table.addCount("Soak: flows without a row", flows - rows, none);
        table.add("Soak: resident in the last tenth", lateMebibytes, " MiB", List.of());
        table.add(
                "Soak: growth since the fourth tenth",
                lateMebibytes - earlyMebibytes,
                " MiB",
                List.of(Target.atMost(10, " MiB")));
    }

    /** Moves the rows aside, and counts those that the call before moved, which are complete by now. */
    private long rotate() throws IOException {
        Path rotated = workspace.file("live.csv.1");
        long rows = 0;
        if (Files.exists(rotated)) {
            rows = Files.readAllLines(rotated).size() - 1L;
            Files.delete(rotated);
        }
        if (Files.exists(rows())) {
            Files.move(rows(), rotated);
        }
        return rows;
    }

    /** Without IPv6, the namespaces' kernels add no packets of their own. */
    private static void open(RoutedPath path) throws IOException, InterruptedException {
        path.open();
        for (String host : List.of("client", "router")) {
            path.output(
                    host,
                    Program.of("sh", "-c", "echo 1 >/proc/sys/net/ipv6/conf/all/disable_ipv6; ip link set lo up"));
        }
    }

    private Process start(RoutedPath path, Object... options) throws IOException, InterruptedException {
        rotate();
        rotate();
        Program classify = workspace
                .flowtell()
                .with("classify", "-m", workspace.model(), "-i", "client", "-o", rows(), "--stats", stats());

        Process process = path.start("router", classify.with(options));
        RoutedPath.awaitLine(process, "capturing on");
        return process;
    }

    private JsonNode stop(Process flowtell) throws IOException, InterruptedException {
        flowtell.toHandle().destroy();
        String messages = rest(flowtell);
        if (flowtell.waitFor() != 0) {
            throw new IOException("flowtell failed: " + messages);
        }
        return new ObjectMapper().readTree(stats().toFile());
    }

    private Program tcpreplay(Object... options) throws IOException {
        return Program.of("tcpreplay", "-i", "eth0").with(options).with(workspace.trace(Trace.CHURN));
    }

    private Path rows() {
        return workspace.file("live.csv");
    }

    private Path stats() {
        return workspace.file("live.json");
    }

    private static String rest(Process process) {
        return process.inputReader().lines().collect(Collectors.joining("\n"));
    }

    private static long sent(String report) throws IOException {
        return (long) number(report, "Successful packets:\\s+(\\d+)");
    }

    private static long sum(JsonNode byReason) {
        return byReason.valueStream().mapToLong(JsonNode::asLong).sum();
    }

    private static double number(String report, String pattern) throws IOException {
        Matcher found = Pattern.compile(pattern).matcher(report);
        if (!found.find()) {
            throw new IOException("a program did not report as expected: " + report);
        }
        return Double.parseDouble(found.group(1));
    }
}
