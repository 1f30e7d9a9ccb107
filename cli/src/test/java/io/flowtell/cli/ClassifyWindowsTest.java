package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static io.flowtell.internal.capture.TestData.testdata;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.capture.Traffic;
import io.flowtell.internal.encoder.Statistic;
import io.flowtell.internal.tables.FeatureTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A model that reads each client's latest flows, on each kind of file. */
class ClassifyWindowsTest {
    private static final Path SAMPLE = testdata("sample.pcap");

    @TempDir
    Path folder;

    private Path model;

    @BeforeEach
    void writeModel() throws IOException {
        model = WindowModel.write(folder.resolve("window.model"));
    }

    @Test
    void labelsACapture() throws IOException {
        assertThat(labels(queries())).containsExactly("1 early", "2 early", "3 early", "4 later", "5 early", "6 later");
    }

    @Test
    void labelsTheCapturesTableAlike() throws IOException {
        assertThat(labels(table(queries()), "--memory", "8M")).isEqualTo(labels(queries()));
    }

    @Test
    void takesATablesRowsAsTheyComeIfAsked() throws IOException {
        Path anonymous = anonymous(table(queries()));

        assertThat(FlowExportRig.columns(
                        classify(anonymous, "--row-order").succeeded().out(), "label"))
                .containsExactly("early", "early", "later", "later", "later", "later");
    }

    @Test
    void refusesTimesThatWereCutToMinutes() throws IOException {
        String exact = Files.readString(table(queries()));
        String time = "T\\d\\d:\\d\\d:[\\d.]+";
        Path cut = Files.writeString(folder.resolve("cut.csv"), exact.replaceAll(time, "T09:30"));
        Path busy = Files.writeString(folder.resolve("busy.csv"), exact.replaceAll(time, "T09:30:00"));
        Path padded = Files.writeString(
                folder.resolve("padded.csv"), Files.readString(busy).replaceFirst("T09:30", "T09:29"));

        classify(cut).failed(1, "cut.csv has start times without seconds", "--row-order");
        classify(padded).failed(1, "without seconds");
        classify(cut, "--row-order").succeeded();
        classify(busy).succeeded();
    }

    @Test
    void refusesATableWithoutClientsBeforeAnyOutput() throws IOException {
        Path table = table(queries());
        Path rows = Files.writeString(folder.resolve("rows.csv"), "earlier");

        classify(table, anonymous(table), "-o", rows).failed(1, "anonymous.csv lacks", "--row-order");
        classify(anonymous(table)).failed(1, "--row-order");

        assertThat(rows).hasContent("earlier");
    }

    @Test
    void refusesOptionsThatMeanNothingOrWouldSplitAClient() throws IOException {
        Path oneFlow = FlowExportRig.model(folder.resolve("bytes.model"));

        classify(SAMPLE, "--row-order").failed(2, "--row-order is for tables");
        classify("--listen", "udp://127.0.0.1:0", "--row-order").failed(2, "--row-order is for tables");
        flowtell("classify", "-m", oneFlow, table(queries()), "--row-order").failed(2, "reads sequences");
        classify(SAMPLE, "--learn").failed(2, "--learn cannot");
        classify("-i", "no-such-link", "--capture-threads", 2).failed(2, "--capture-threads", "split");
    }

    @Test
    void aCapturesTableHasTheCapturesFiveValues() throws IOException {
        List<String> ids = Statistic.COUNTERS.stream().map(Statistic::id).toList();
        List<String> rows = flowtell("classify", "-m", recordsModel(), SAMPLE, "--format", "jsonl", "--at-end")
                .succeeded()
                .out()
                .lines()
                .toList();
        Map<String, double[]> measured = new HashMap<>();
        for (String row : rows) {
            String[] cells = FlowExportRig.columns(
                            row,
                            "ts",
                            "src_port",
                            "dst_port",
                            "duration",
                            "src_packets",
                            "dst_packets",
                            "src_bytes",
                            "dst_bytes")
                    .getFirst()
                    .split(",", -1);
            double[] totals =
                    Stream.of(cells).skip(3).mapToDouble(Double::parseDouble).toArray();
            double rate = totals[0] == 0 ? 0 : 1 / totals[0];
            measured.put(Instant.parse(cells[0]) + " " + cells[1] + " " + cells[2], new double[] {
                totals[0] * 1e6,
                (totals[1] + totals[2]) * rate,
                (totals[3] + totals[4]) * rate,
                totals[1] * rate,
                totals[2] * rate
            });
        }
        assertThat(measured).hasSameSizeAs(rows).hasSizeGreaterThan(100);

        try (FeatureTable table = FeatureTable.open(table(SAMPLE))) {
            int[] columns = table.columnsOf(ids);
            while (table.next()) {
                FlowRecord ends = table.endpoints();
                String key =
                        Instant.ofEpochSecond(0, ends.startNs) + " " + ends.sourcePort + " " + ends.destinationPort;
                double[] expected = requireNonNull(measured.remove(key), key);
                for (int i = 0; i < columns.length; i++) {
                    assertThat((double) table.value(columns[i]))
                            .as(key + " " + ids.get(i))
                            .isCloseTo(expected[i], withinPercentage(1e-4));
                }
            }
        }
        assertThat(measured).isEmpty();
    }

    private Path recordsModel() throws IOException {
        return FlowExportRig.model(folder.resolve("bytes.model"));
    }

    /** Six flows of one packet, from ports 40001 to 40006. The third and fifth are another client's. */
    private Path queries() throws IOException {
        Conversation[] flows = IntStream.rangeClosed(1, 6)
                .mapToObj(n -> Conversation.udp(
                                (n == 3 || n == 5 ? "192.0.2.9:" : "192.0.2.1:") + (40_000 + n), "192.0.2.2:53")
                        .at(Conversation.START_NS + n * 1_000_000_000L)
                        .data(20))
                .toArray(Conversation[]::new);
        return Files.write(folder.resolve("queries.pcap"), Captures.pcap(Traffic.interleave(flows)));
    }

    private Path table(Path capture) {
        Path table = folder.resolve("cic.csv");
        flowtell("features", "--set", "cic", capture, "-o", table).succeeded();
        return table;
    }

    private Path anonymous(Path table) throws IOException {
        return Files.writeString(
                folder.resolve("anonymous.csv"), Files.readString(table).replace("Src IP", "Who"));
    }

    private List<String> labels(Object... sources) throws IOException {
        return FlowExportRig.columns(classify(sources).succeeded().out(), "src_port", "label").stream()
                .map(row -> row.substring(4).replace(',', ' '))
                .sorted()
                .toList();
    }

    private Run classify(Object... words) {
        return flowtell(Stream.concat(Stream.of("classify", "-m", model, "--format", "jsonl"), Stream.of(words))
                .toArray());
    }
}
