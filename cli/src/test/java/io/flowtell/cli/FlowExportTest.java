package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static io.flowtell.internal.capture.TestData.testdata;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.TestData;
import io.flowtell.internal.capture.TestPacket;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.ObjectMapper;

/** IPFIX out, captures of it in, and what is refused. Everything is sent on loopback. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FlowExportTest {
    private static final Path SAMPLE = testdata("sample.pcap");
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    private final FlowExportRig rig = new FlowExportRig();

    @TempDir
    Path folder;

    private Path model;

    @BeforeEach
    void writeModel() throws IOException {
        model = FlowExportRig.model(folder.resolve("bytes.model"));
    }

    @AfterEach
    void endPrograms() {
        rig.close();
    }

    @Test
    void nfcapdStoresEveryFlowOfAReplay() throws Exception {
        int port = freePort();
        Path store = Files.createDirectory(folder.resolve("store"));
        FlowExportRig.Started nfcapd = rig.start("nfcapd", "-b", "127.0.0.1", "-p", port, "-w", store);
        nfcapd.await("(Startup)");

        Run run = flowtell("classify", "-m", model, SAMPLE, "-o", "ipfix://127.0.0.1:" + port)
                .succeeded();

        assertThat(run.out() + run.err()).isEmpty();
        awaitRead(port);
        assertThat(nfcapd.stop()).contains("Sequence Errors: 0, Bad Packets: 0");
        List<String> stored = TestData.run(
                "nfdump", "-R", store.toString(), "-q", "-N", "-6", "-o", "fmt:%sa,%sp,%da,%ipkt,%ibyt,%opkt,%obyt");
        assertThat(stored)
                .map(line -> line.replace(" ", ""))
                .containsExactlyInAnyOrderElementsOf(rows(
                        List.of(SAMPLE),
                        "src_ip",
                        "src_port",
                        "dst_ip",
                        "src_packets",
                        "src_bytes",
                        "dst_packets",
                        "dst_bytes"));
    }

    @Test
    void aSlowCollectorGetsAllOfALongReplayWithItsNames() throws Exception {
        List<Object> copies = Collections.nCopies(20, SAMPLE);
        List<String> labels = rows(copies, "label");
        List<byte[]> datagrams = export(copies, 1);

        assertThat(datagrams).hasSizeGreaterThan(200).allMatch(datagram -> datagram.length <= 1400);
        assertThat(datagrams)
                .filteredOn(datagram -> ByteBuffer.wrap(datagram).getChar(16) == 2)
                .hasSizeGreaterThan(3);
        String capture = capture(datagrams).toString();
        List<String> read = new ArrayList<>();
        for (String line : TestData.run("tshark", "-r", capture, "-T", "json", "-J", "cflow", "--no-duplicate-keys")) {
            assertThat(line).doesNotContain("_ws.expert", "_ws.malformed");
            if (line.contains("cflow.appl_name\":")) {
                read.add(
                        line.contains(FlowExportRig.LARGE)
                                ? FlowExportRig.LARGE
                                : line.contains("\"small, ") ? FlowExportRig.SMALL : line);
            }
        }
        assertThat(read.stream().sorted().toList())
                .isEqualTo(labels.stream().sorted().toList());
        assertThat(new String(datagrams.get(1), UTF_8) + new String(datagrams.get(2), UTF_8))
                .contains(FlowExportRig.SMALL);
        assertThat(String.join(
                                ",",
                                TestData.run(
                                        "tshark",
                                        "-r",
                                        capture,
                                        "-T",
                                        "fields",
                                        "-e",
                                        "cflow.appl_id.classification_engine_id"))
                        .split(",+", -1))
                .contains("6")
                .isSubsetOf("6", "");
    }

    @Test
    void trainsAndEvaluatesOnCapturesOfExportAsOnThePackets() throws Exception {
        Path packets = folder.resolve("packets");
        Path exports = folder.resolve("exports");
        for (String label : List.of("dns", "http")) {
            Path source = testdata("train/" + label);
            Files.createSymbolicLink(Files.createDirectories(packets).resolve(label), source.toAbsolutePath());
            Files.copy(
                    capture(export(List.of(source), 0)),
                    Files.createDirectories(exports.resolve(label)).resolve("1.pcap"));
        }
        Path trained = folder.resolve("trained.model");

        flowtell(
                        "train",
                        exports,
                        "--flow-export",
                        "--method",
                        "two-phase",
                        "--features",
                        "tx_bytes,rx_bytes",
                        "--unknown-rate",
                        0,
                        "-o",
                        trained)
                .succeeded();

        assertThat(flowtell("evaluate", "-m", trained, exports, "--flow-export")
                        .succeeded()
                        .out())
                .contains("accuracy 1.000");
        assertThat(flowtell("evaluate", "-m", trained, packets).succeeded().out())
                .contains("accuracy 1.000");
        assertThat(flowtell("evaluate", exports, "--flow-export").err())
                .contains("holds flow records, which do not have");
        flowtell("evaluate", "-m", trained, SAMPLE, "--flow-export").failed(2, "flow records show no names");
    }

    @Test
    void aCaptureOfOurOwnExportGivesTheSameFlowsAndCountsALoss() throws Exception {
        List<byte[]> datagrams = export(List.of(SAMPLE, "--speed", 1000), 0);
        String[] columns = {
            "src_ip",
            "src_port",
            "dst_ip",
            "dst_port",
            "proto",
            "label",
            "src_packets",
            "src_bytes",
            "dst_packets",
            "dst_bytes"
        };
        assertThat(rows(List.of("--flow-export", capture(datagrams)), columns))
                .containsExactlyInAnyOrderElementsOf(rows(List.of(SAMPLE), columns));

        assertThat(flowtell("features", "--set", "netflow", "--flow-export", capture(datagrams))
                        .succeeded()
                        .out())
                .hasLineCount(1 + rows(List.of(SAMPLE), "label").size());

        datagrams.remove(2);
        Path stats = folder.resolve("stats.json");
        Run run = flowtell("classify", "-m", model, "--flow-export", capture(datagrams), "--stats", stats)
                .succeeded();
        var counts = new ObjectMapper().readTree(stats.toFile()).path("flow_export");
        assertThat(counts.path("records").asInt() + counts.path("lost_records").asInt())
                .isEqualTo(rows(List.of(SAMPLE), "label").size());
        assertThat(run.err()).contains("lost_records: " + counts.path("lost_records"));
    }

    @Test
    void flowsThatNoCollectorTakesAreCounted() throws IOException {
        assumeTrue(Files.exists(Path.of("/proc/net/udp")));
        Run run = flowtell("classify", "-m", model, SAMPLE, "-o", "ipfix://127.0.0.1:" + freePort())
                .succeeded();
        assertThat(run.err())
                .contains(
                        "nothing listens there",
                        "the collector missed " + rows(List.of(SAMPLE), "label").size() + " ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        --listen udp://127.0.0.1:0 | which flow records do not have; train one with --method two-phase
        --flow-export SAMPLE | which flow records do not have; train one with --method two-phase
        --listen udp://:2055 | udp://127.0.0.1:2055 for this machine alone
        --listen tcp://127.0.0.1:0 | is not udp://HOST:PORT
        --listen udp://127.0.0.1:70000 | is not udp://HOST:PORT
        --listen udp://127.0.0.1:0 SAMPLE | takes the place of files
        --flow-export SAMPLE --speed 2 | use --listen
        --flow-export SAMPLE --save-unknown x.pcap | needs packets
        SAMPLE -o ipfix://127.0.0.1 | is not ipfix://HOST:PORT
        SAMPLE -o ipfix://127.0.0.1:0 | is no collector
        SAMPLE -o ipfix://127.0.0.1:0 --format csv | --format is for files
        SAMPLE -o gopher://127.0.0.1:0 | takes a file, ipfix://HOST:PORT or kafka://BROKER/TOPIC
        """)
    void aMistakeIsOneLine(String arguments, String message) {
        flowtell(Stream.of(("classify " + arguments).split(" ", -1))
                        .map(word -> word.equals("SAMPLE") ? SAMPLE : word)
                        .toArray())
                .failed(2, message);
    }

    /** The collector has the system's default buffer. */
    private List<byte[]> export(List<Object> arguments, int msPerDatagram) throws Exception {
        try (DatagramSocket collector = new DatagramSocket(LOOPBACK)) {
            CompletableFuture<Run> run = CompletableFuture.supplyAsync(
                    () -> classify(arguments, "-o", "ipfix://127.0.0.1:" + collector.getLocalPort()));
            collector.setSoTimeout(100);
            List<byte[]> datagrams = new ArrayList<>();
            DatagramPacket packet = new DatagramPacket(new byte[1 << 16], 1 << 16);
            for (boolean over = false; !over; ) {
                boolean done = run.isDone();
                try {
                    collector.receive(packet);
                    datagrams.add(Arrays.copyOf(packet.getData(), packet.getLength()));
                    Thread.sleep(msPerDatagram);
                } catch (SocketTimeoutException _) {
                    over = done;
                }
            }
            run.join();
            return datagrams;
        }
    }

    private Path capture(List<byte[]> datagrams) throws IOException {
        List<TestPacket> packets = datagrams.stream()
                .map(datagram -> TestPacket.of(
                        LinkType.RAW, Headers.ip("192.0.2.1", "192.0.2.2", 17, Headers.udp(50_000, 4739, datagram))))
                .toList();
        return Files.write(folder.resolve("export.pcap"), Captures.pcap(packets));
    }

    private List<String> rows(List<Object> arguments, String... columns) throws IOException {
        return FlowExportRig.columns(
                classify(arguments, "--format", "jsonl", "--at-end").out(), columns);
    }

    private Run classify(List<Object> arguments, Object... more) {
        return flowtell(Stream.of(List.of("classify", "-m", model), arguments, List.of(more))
                        .flatMap(List::stream)
                        .toArray())
                .succeeded();
    }

    private static int freePort() throws IOException {
        try (DatagramSocket socket = new DatagramSocket(LOOPBACK)) {
            return socket.getLocalPort();
        }
    }

    /** nfcapd does not read what still waits when it is stopped. */
    private static void awaitRead(int port) throws IOException, InterruptedException {
        String drained = ":%04X 00000000:0000 07 00000000:00000000".formatted(port);
        do {
            Thread.sleep(100);
        } while (!Files.readString(Path.of("/proc/net/udp")).contains(drained));
    }
}
