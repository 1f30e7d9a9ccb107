package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

class ClassifyCommandTest {
    private static final Path SAMPLE = testdata("sample.pcap");
    private static final String COLUMNS =
            "ts,src_ip,src_port,dst_ip,dst_port,proto,label,confidence,packets,classifier";
    private static final int PCAP_HEADER_BYTES = 24;

    @TempDir
    Path folder;

    @Test
    void writesARowForEachFlowWithTheClientFirst() throws IOException {
        String csv = flowtell("classify", testdata("formats/ethernet.pcap"), "--format", "csv")
                .succeeded()
                .out();

        assertThat(csv).startsWith(COLUMNS + "\n");
        assertThat(rows(csv)).hasSize(10).allSatisfy(row -> {
            assertThat(Instant.parse(row.get("ts"))).isAfter("2020-01-01T00:00:00Z");
            assertThat(Double.parseDouble(row.get("confidence"))).isBetween(0.0, 1.0);
            assertThat(Integer.parseInt(row.get("packets"))).isBetween(1, 20);
            assertThat(row.get("src_port")).isNotIn("22", "53", "80", "443");
        });
    }

    @ParameterizedTest
    @CsvSource({"22, tcp, ssh", "53, udp, dns", "80, tcp, http", "443, tcp, tls", "443, udp, quic", "3478, udp, stun"})
    void theStarterModelNamesCommonProtocols(String port, String protocol, String label) throws IOException {
        List<String> labels = rows(sampleAsCsv()).stream()
                .filter(row ->
                        row.get("dst_port").equals(port) && row.get("proto").equals(protocol))
                .map(row -> row.get("label"))
                .toList();

        assertThat(labels).filteredOn(label::equals).hasSizeGreaterThan(labels.size() * 4 / 5);
    }

    @Test
    void theSummaryAndTheStatisticsAgreeWithTheRowsAtTheEnd() throws IOException {
        Path statsFile = folder.resolve("stats.json");
        String summary =
                flowtell("classify", SAMPLE, "--stats", statsFile).succeeded().out();
        JsonNode stats = new ObjectMapper().readTree(statsFile.toFile());
        String csv = sampleAsCsv("--at-end");
        List<Map<String, String>> all = rows(csv);

        assertThat(csv).startsWith(COLUMNS + ",duration,src_packets,src_bytes,dst_packets,dst_bytes\n");
        List<String> lines =
                summary.replace(",", "").replaceAll(" +", " ").lines().toList();
        assertThat(lines).startsWith("label flows packets bytes share").endsWith("total " + totals(all) + " 100.0%");
        assertThat(all.stream().map(row -> row.get("label")).distinct())
                .hasSize(lines.size() - 2)
                .allSatisfy(label -> {
                    String totals = totals(all.stream()
                            .filter(row -> row.get("label").equals(label))
                            .toList());
                    assertThat(lines).anyMatch(line -> line.startsWith(label + " " + totals + " "));
                });
        assertThat(stats.required("flows").intValue()).isEqualTo(all.size());
        assertThat(stats.required("verdicts").intValue())
                .isEqualTo(rows(sampleAsCsv()).size())
                .isEqualTo(all.size());
        assertThat(stats.required("packets").longValue())
                .isEqualTo(sum(all, "packets")
                        + stats.required("skipped")
                                .valueStream()
                                .mapToLong(JsonNode::longValue)
                                .sum());
        assertThat(stats.required("dropped")).hasToString("{}");
    }

    @Test
    void jsonLinesHoldTheSameRowsAsCsv() throws IOException {
        String jsonl =
                flowtell("classify", SAMPLE, "--format", "JSONL").succeeded().out();
        List<JsonNode> objects = new ObjectMapper()
                .readerFor(JsonNode.class)
                .<JsonNode>readValues(jsonl)
                .readAll();

        assertThat(jsonl).hasLineCount(objects.size());
        assertThat(objects)
                .allSatisfy(row ->
                        assertThat(row.propertyNames()).containsExactly((COLUMNS + ",community_id").split(",", -1)));
        assertThat(objects.stream()
                        .map(row -> row.get("ts").textValue()
                                + row.get("src_port")
                                + row.get("label").textValue()))
                .containsExactlyInAnyOrderElementsOf(rows(sampleAsCsv()).stream()
                        .map(row -> row.get("ts") + row.get("src_port") + row.get("label"))
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"rows.csv, ts", "rows.CSV, ts", "rows, ts", "rows.jsonl, {", "rows.ndjson, {", "rows.json, {"})
    void theExtensionChoosesTheFormat(String name, String start) {
        Path file = folder.resolve(name);

        assertThat(flowtell("classify", SAMPLE, "-o", file).succeeded().out()).isEmpty();
        assertThat(file).content().startsWith(start);
    }

    @Test
    void formatOverridesTheExtension() {
        Path file = folder.resolve("rows.csv");
        flowtell("classify", SAMPLE, "-o", file, "--format", "jsonl").succeeded();

        assertThat(file).content().startsWith("{");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theRowsDoNotDependOnTheWorkers(boolean atEnd) {
        List<List<String>> runs = Stream.of(0, 1, 2, 8)
                .map(workers ->
                        flowtell("classify", testdata("test"), "-o", "-", "--workers", workers, "--at-end=" + atEnd))
                .map(run -> run.succeeded().out().lines().sorted().toList())
                .toList();

        assertThat(runs.getFirst()).hasSizeGreaterThan(500);
        assertThat(runs).containsOnly(runs.getFirst());
    }

    @Test
    void tooLittleMemoryNamesAnAmountThatWillDo() {
        Run refused = flowtell("classify", SAMPLE, "--memory", "1k");
        refused.failed(2, "at least");
        String least = refused.err().replaceAll("(?s).*at least (\\w+).*", "$1");

        assertThat(sampleAsCsv("--memory", least))
                .hasLineCount((int) sampleAsCsv().lines().count());
    }

    @Test
    void theStarterModelSaysThatApplicationsNeedAnotherModel() {
        assertThat(flowtell("classify", SAMPLE).succeeded().err())
                .hasLineCount(1)
                .contains("starter model", "flowtell train");
    }

    @Test
    void replacesItsOwnEarlierOutputInAFolderOfCaptures() throws IOException {
        Files.copy(SAMPLE, folder.resolve("capture"));
        Path rows = Files.writeString(folder.resolve("rows.csv"), "an earlier run's rows");

        flowtell("classify", folder, "-o", rows).succeeded();

        assertThat(Files.readString(rows)).startsWith("ts,");
    }

    @Test
    void refusesAnOutputThatIsAnInputUnderAnyName() throws IOException {
        Path capture = Files.copy(SAMPLE, folder.resolve("capture"));
        Path link = Files.createSymbolicLink(folder.resolve("link.csv"), capture);
        Path model = Files.writeString(folder.resolve("model"), "a model");

        flowtell("classify", capture, "-o", capture).failed(1, "also an input");
        flowtell("classify", capture, "-o", link).failed(1, "also an input");
        flowtell("classify", folder, "--stats", capture).failed(1, "also an input");
        flowtell("classify", capture, "-m", model, "-o", model).failed(1, "also an input");
        assertThat(capture).hasSameBinaryContentAs(SAMPLE);
        assertThat(model).hasContent("a model");
    }

    @Test
    void refusesOneFileForTwoOutputs() throws IOException {
        Path rows = folder.resolve("rows.json");
        Path sameFolder = Files.createSymbolicLink(folder.resolve("here"), folder);

        flowtell("classify", SAMPLE, "-o", rows, "--stats", folder.resolve("./rows.json"))
                .failed(1, "two outputs");
        flowtell("classify", SAMPLE, "-o", rows, "--stats", sameFolder.resolve("rows.json"))
                .failed(1, "two outputs");
    }

    @Test
    void aRunThatFailsToStartLeavesItsOutputsAlone() throws IOException {
        Path rows = Files.writeString(folder.resolve("rows.csv"), "old");
        Path stats = Files.writeString(folder.resolve("stats.json"), "old");
        Path empty = Files.createDirectory(folder.resolve("empty"));

        flowtell("classify", SAMPLE, "absent", "-o", rows, "--stats", stats).failed(1, "absent");
        flowtell("classify", testdata("README.md"), "-o", rows, "--stats", stats)
                .failed(1, "not a pcap");
        flowtell("classify", SAMPLE, testdata("README.md"), "-o", rows, "--stats", stats)
                .failed(1, "not a pcap");
        flowtell("features", "--set", "nprint", SAMPLE, testdata("README.md"), "-o", rows)
                .failed(1, "not a pcap");
        flowtell("classify", empty, "-o", rows, "--stats", stats).failed(1, "no capture");
        flowtell("classify", SAMPLE, "-m", SAMPLE, "-o", rows, "--stats", stats).failed(1, "model");
        flowtell("classify", SAMPLE, "--memory", "1k", "-o", rows, "--stats", stats)
                .failed(2, "memory");
        assertThat(List.of(rows, stats)).allSatisfy(file -> assertThat(file).hasContent("old"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"rows.csv", "rows.jsonl"})
    void aCaptureWithoutPacketsReplacesEarlierRows(String name) throws IOException {
        Path rows = Files.writeString(folder.resolve(name), "old");

        assertThat(flowtell("classify", startOfSample(PCAP_HEADER_BYTES), "-o", rows)
                        .succeeded()
                        .err())
                .contains("no packets");
        assertThat(rows).hasContent(name.endsWith("csv") ? COLUMNS : "");
    }

    @Test
    void aCaptureThatIsCutShortIsClassifiedWithAWarning() throws IOException {
        Run run = flowtell("classify", startOfSample((int) Files.size(SAMPLE) - 1), "-o", "-")
                .succeeded();

        assertThat(run.err()).contains("cut short");
        assertThat(rows(run.out())).hasSameSizeAs(rows(sampleAsCsv()));
    }

    @Test
    void damageFailsTheRunButKeepsTheRowsAndStatisticsBeforeIt() throws IOException {
        Path damaged = startOfSample((int) Files.size(SAMPLE) + 4096);
        Path rows = folder.resolve("rows.csv");
        Path stats = folder.resolve("stats.json");

        flowtell("classify", damaged, "-o", rows, "--stats", stats).failed(1, "damaged at byte " + Files.size(SAMPLE));

        assertThat(rows(Files.readString(rows)))
                .hasSameSizeAs(rows(sampleAsCsv()))
                .hasSize(new ObjectMapper()
                        .readTree(stats.toFile())
                        .required("verdicts")
                        .intValue());
    }

    private Path startOfSample(int bytes) throws IOException {
        return Files.write(folder.resolve("start.pcap"), Arrays.copyOf(Files.readAllBytes(SAMPLE), bytes));
    }

    private static String sampleAsCsv(String... options) {
        return flowtell(Stream.concat(Stream.of("classify", SAMPLE, "--format", "csv"), Stream.of(options))
                        .toArray())
                .succeeded()
                .out();
    }

    private static List<Map<String, String>> rows(String csv) throws IOException {
        try (CSVParser parser =
                CSVParser.parse(csv, CSVFormat.RFC4180.builder().setHeader().get())) {
            return parser.stream().map(CSVRecord::toMap).toList();
        }
    }

    private static String totals(List<Map<String, String>> rows) {
        return rows.size() + " " + (sum(rows, "src_packets") + sum(rows, "dst_packets")) + " "
                + (sum(rows, "src_bytes") + sum(rows, "dst_bytes"));
    }

    private static long sum(List<Map<String, String>> rows, String column) {
        return rows.stream().mapToLong(row -> Long.parseLong(row.get(column))).sum();
    }
}
