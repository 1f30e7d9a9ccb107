package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Captures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OtherToolsTest {
    private static final Path SAMPLE = testdata("sample.pcap");

    @TempDir
    Path folder;

    @Test
    void aLogIsZeeksAndEveNeedsNoAtEnd() throws IOException {
        Path log = folder.resolve("conn.log");
        flowtell("classify", SAMPLE, "-o", log).succeeded();
        long flows = flowtell("classify", SAMPLE, "--format", "csv")
                        .succeeded()
                        .out()
                        .lines()
                        .count()
                - 1;

        assertThat(Files.readAllLines(log))
                .startsWith("#separator \\x09")
                .filteredOn(line -> !line.startsWith("#"))
                .hasSize((int) flows);
        assertThat(flowtell("classify", SAMPLE, "--format", "eve")
                        .succeeded()
                        .out()
                        .lines())
                .hasSize((int) flows)
                .allMatch(line -> line.contains("\"pkts_toserver\""));
    }

    @Test
    void theSplitHasEachLabelsPacketsOfTheTotals() throws IOException {
        Path split = folder.resolve("by/label");
        Map<String, Integer> packets = new TreeMap<>();
        flowtell(
                        "classify",
                        SAMPLE,
                        "--split-by-label",
                        split,
                        "--format",
                        "csv",
                        "--at-end",
                        "--save-unknown",
                        folder.resolve("unknown"))
                .succeeded()
                .out()
                .lines()
                .skip(1)
                .map(row -> row.split(",", -1))
                .forEach(row -> packets.merge(row[6] + ".pcap", Integer.parseInt(row[8]), Integer::sum));

        assertThat(split.toFile().list()).hasSizeGreaterThan(5).containsExactlyInAnyOrderElementsOf(packets.keySet());
        for (Map.Entry<String, Integer> file : packets.entrySet()) {
            assertThat(Captures.read(split.resolve(file.getKey()))).hasSize(file.getValue());
        }
    }

    @Test
    void theSplitIsRefusedWhereItCannotWork() throws IOException {
        Path split = folder.resolve("split");

        flowtell("classify", SAMPLE, "--speed", "10", "--split-by-label", split).failed(2, "--split-by-label");
        flowtell("classify", SAMPLE, "--memory", "1K", "--split-by-label", split)
                .failed(2, "memory");
        flowtell("classify", SAMPLE, "--split-by-label", SAMPLE).failed(1, "is a file");
        flowtell("classify", SAMPLE, "--split-by-label", SAMPLE.getParent()).failed(1, "holds captures already");
        flowtell("classify", SAMPLE, "--split-by-label", split, "--save-unknown", split.resolve("unknown.pcap"))
                .failed(2, "could be a label's capture");
        assertThat(split).doesNotExist();
    }

    @Test
    void statisticsAsFeaturesRepeatNoColumnOfTheIdentity() {
        List<String> rows = flowtell("features", SAMPLE, "--features", "src_port,protocol,tx_packets")
                .succeeded()
                .out()
                .lines()
                .toList();

        assertThat(rows.getFirst()).isEqualTo("ts,src_ip,src_port,dst_ip,dst_port,protocol,tx_packets,label");
        assertThat(rows).hasSizeGreaterThan(200).allMatch(row -> row.split(",", -1).length == 8);
    }
}
