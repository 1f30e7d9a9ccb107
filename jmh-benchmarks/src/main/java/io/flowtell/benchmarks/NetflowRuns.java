package io.flowtell.benchmarks;

import static io.flowtell.benchmarks.ResultTable.whole;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.agrona.CloseHelper;
import org.agrona.IoUtil;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.util.ListStatistics;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Sends one stream of flow records over loopback to {@code classify --listen} and to nfcapd, and compares their processor time. Needs Linux. */
final class NetflowRuns {
    private static final int RECORDS_PER_ROUTER = 2_000_000;
    private static final int RECORDS_PER_SECOND = 500_000;
    private static final int NFCAPD_BUFFER_BYTES = 32 << 20;
    private static final double TICKS_PER_SECOND = 100;

    // In /proc's stat: user time, which system time follows.
    private static final int OWN_TIME_FIELD = 14;
    private static final int CHILDREN_TIME_FIELD = 16;

    /** What a collector's process spent, in all and on the stream's second half, and the part of that on Flowtell's capture thread. */
    private record Spent(double seconds, double lateSeconds, double lateCaptureSeconds, String output) {}

    private final ResultTable table = new ResultTable("NetFlow and IPFIX");
    private final Workspace workspace;
    private final int rounds;
    private final List<List<ByteBuffer>> routers = new ArrayList<>();

    NetflowRuns(Workspace workspace, int rounds) {
        this.workspace = workspace;
        this.rounds = rounds;
    }

    /** With no model, it trains one. */
    void run(@Nullable Path given) throws IOException, InterruptedException {
        Path model =
                given != null ? given : workspace.train("netflow", "--method", "two-phase", "--features", "netflow");
        ExportStream stream = new ExportStream();
        for (int version : ExportStream.VERSIONS) {
            routers.add(stream.datagrams(version, RECORDS_PER_ROUTER));
        }
        long sent = (long) routers.size() * routers.getFirst().size() * ExportStream.RECORDS_PER_DATAGRAM;
        Figures ours = new Figures(sent);
        Figures theirs = new Figures(sent);
        for (int round = 1; round <= rounds; round++) {
            runFlowtell(model, ours);
            runNfcapd(theirs);
            System.err.println("NetFlow: round " + round + " of " + rounds);
        }
        Comparison twice = Comparison.speedAtLeast("nfcapd", 2);
        String unit = " ns of CPU a record";
        table.add("Whole process", ours.whole.getPercentile(50), unit, twice, theirs.whole.getPercentile(50));
        table.add("Second half of the stream", ours.late.getPercentile(50), unit, twice, theirs.late.getPercentile(50));
        table.add("Of that, receiving, decoding and dispatching", ours.lateCapture.getPercentile(50), unit, List.of());
        table.add(
                "Classified by Flowtell, whole process",
                1e3 / ours.whole.getPercentile(50),
                "M records a CPU second",
                List.of());
        table.add(
                "Stored by nfcapd, whole process",
                1e3 / theirs.whole.getPercentile(50),
                "M records a CPU second",
                List.of());
        table.addCount("Records lost by Flowtell", ours.lost, List.of());
        table.addCount("Records lost by nfcapd", theirs.lost, List.of());
        table.note("Medians of " + rounds + " interleaved rounds of " + whole((double) sent) + " records at "
                + whole(RECORDS_PER_SECOND)
                + " a second, a third each in v5, v9 and IPFIX; losses are sums. The whole process includes the JVM's start and its compiler."
                + " Flowtell pairs, classifies and totals the flows; nfcapd writes them uncompressed.");
    }

    String markdown() {
        return table.markdown();
    }

    private static final class Figures {
        final ListStatistics whole = new ListStatistics();
        final ListStatistics late = new ListStatistics();
        final ListStatistics lateCapture = new ListStatistics();
        final long sent;
        long lost;

        Figures(long sent) {
            this.sent = sent;
        }

        /** Any loss is taken to be in the second half, so that losing records does not look like speed. */
        void add(Spent spent, long records) {
            whole.addValue(spent.seconds() * 1e9 / records);
            long lateRecords = Math.max(1, records - sent / 2);
            late.addValue(spent.lateSeconds() * 1e9 / lateRecords);
            lateCapture.addValue(spent.lateCaptureSeconds() * 1e9 / lateRecords);
            lost += sent - records;
        }
    }

    private void runFlowtell(Path model, Figures figures) throws IOException, InterruptedException {
        int port = freePort();
        Path stats = workspace.file("netflow.json");
        Program classify = workspace.flowtell().with("classify", "-m", model);
        // The launcher may have to build first, and the model's profile is measured once.
        classify.with(workspace.sample()).run();
        Spent spent = feed(classify.with("--listen", "udp://127.0.0.1:" + port, "--stats", stats), "collecting", port);
        JsonNode counts = new ObjectMapper().readTree(stats.toFile());
        // A full ring counts the packets of the records that it drops.
        double kept = counts.path("packets").asDouble()
                / (counts.path("packets").asDouble()
                        + counts.at("/dropped/ring_full").asDouble());
        figures.add(spent, Math.round(counts.at("/flow_export/records").asLong() * kept));
    }

    private void runNfcapd(Figures figures) throws IOException, InterruptedException {
        int port = freePort();
        Path store = Files.createDirectories(workspace.file("nfcapd"));
        try {
            Spent spent = feed(
                    Program.of("nfcapd", "-b", "127.0.0.1", "-p", port, "-B", NFCAPD_BUFFER_BYTES, "-w", store),
                    "Startup",
                    port);
            // It reports on each file of five minutes.
            Matcher flows = Pattern.compile("Flows: (\\d+)").matcher(spent.output());
            figures.add(
                    spent,
                    flows.results()
                            .mapToLong(found -> Long.parseLong(found.group(1)))
                            .sum());
        } finally {
            IoUtil.delete(store.toFile(), true);
        }
    }

    private Spent feed(Program collector, String ready, int port) throws IOException, InterruptedException {
        double before = childrenSeconds();
        Process process = collector.builder().redirectErrorStream(true).start();
        List<DatagramChannel> sockets = new ArrayList<>();
        try {
            RoutedPath.awaitLine(process, ready);
            for (int i = 0; i < routers.size(); i++) {
                sockets.add(
                        DatagramChannel.open().connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port)));
            }
            int datagrams = routers.getFirst().size();
            send(sockets, 0, datagrams / 2);
            double half = seconds(process);
            double captureHalf = captureSeconds(process);
            send(sockets, datagrams / 2, datagrams);
            Thread.sleep(Duration.ofMillis(200));
            double lateSeconds = seconds(process) - half;
            double lateCaptureSeconds = captureSeconds(process) - captureHalf;
            process.toHandle().destroy();
            String output = process.inputReader().lines().collect(Collectors.joining("\n"));
            if (process.waitFor() != 0) {
                throw new IOException(collector.words().getFirst() + " failed: " + output);
            }
            return new Spent(childrenSeconds() - before, lateSeconds, lateCaptureSeconds, output);
        } finally {
            process.destroyForcibly();
            CloseHelper.closeAll(sockets);
        }
    }

    /** In a burst each millisecond. */
    private void send(List<DatagramChannel> sockets, int from, int to) throws IOException {
        double stepNs = 1e9 * routers.size() * ExportStream.RECORDS_PER_DATAGRAM / RECORDS_PER_SECOND;
        long startNs = System.nanoTime();
        for (int i = from; i < to; i++) {
            if (System.nanoTime() - startNs < (i - from) * stepNs) {
                LockSupport.parkNanos(1_000_000);
            }
            for (int router = 0; router < sockets.size(); router++) {
                sockets.get(router).write(routers.get(router).get(i).rewind());
            }
        }
    }

    private static double seconds(Process process) {
        return process.info().totalCpuDuration().orElseThrow().toNanos() / 1e9;
    }

    private static double captureSeconds(Process process) throws IOException {
        double seconds = 0;
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + process.pid() + "/task"))) {
            for (Path thread : threads.toList()) {
                try {
                    String stat = Files.readString(thread.resolve("stat"));
                    seconds += stat.contains("(flowtell-captur") ? statSeconds(stat, OWN_TIME_FIELD) : 0;
                } catch (IOException _) {
                    // The thread has ended.
                }
            }
        }
        return seconds;
    }

    /** Of those that have ended. */
    private static double childrenSeconds() throws IOException {
        return statSeconds(Files.readString(Path.of("/proc/self/stat")), CHILDREN_TIME_FIELD);
    }

    private static double statSeconds(String stat, int field) {
        String[] fromThird = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        return (Long.parseLong(fromThird[field - 3]) + Long.parseLong(fromThird[field - 2])) / TICKS_PER_SECOND;
    }

    private static int freePort() throws IOException {
        try (DatagramSocket socket = new DatagramSocket(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            return socket.getLocalPort();
        }
    }
}
