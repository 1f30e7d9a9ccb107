package io.flowtell.cli;

import static io.flowtell.capture.TestData.publicData;
import static io.flowtell.cli.Run.flowtell;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.capture.Captures;
import io.flowtell.capture.Conversation;
import io.flowtell.capture.Traffic;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FeaturesCommandTest {
    @TempDir
    Path folder;

    @Test
    void writesWhatNprintDoesByteForByte() throws IOException {
        Path rows = folder.resolve("rows.csv");
        flowtell("features", "--set", "nprint", publicData("formats/encapsulation/wikipedia.pcap"), "-o", rows)
                .succeeded();

        try (InputStream expected =
                new GZIPInputStream(Files.newInputStream(publicData("expected/wikipedia.nprint.csv.gz")))) {
            assertThat(Arrays.mismatch(Files.readAllBytes(rows), expected.readAllBytes()))
                    .as("first difference")
                    .isEqualTo(-1);
        }
    }

    @Test
    void writesEachPacketsBitsAndMinusOneForTheHeadersItLacks() throws IOException {
        Path capture = Files.write(
                folder.resolve("a"),
                Captures.pcap(Traffic.interleave(
                        Conversation.udp().data(5),
                        Conversation.tcp("[2001:db8::1]:40000", "[2001:db8::2]:443")
                                .data(-7))));

        List<String[]> table = flowtell("features", "--set", "nprint", capture)
                .succeeded()
                .out()
                .lines()
                .map(line -> line.split(",", -1))
                .toList();

        assertThat(table).map(row -> row[0]).containsExactly("src_ip", "192.0.2.1", "2001:db8::2");
        assertThat(table).map(row -> row.length).containsOnly(1 + 480 + 320 + 480 + 64 + 64);
        assertThat(bits(table, 1, "udp_dport_")).isEqualTo("0000000000110101");
        assertThat(bits(table, 1, "tcp_")).isEqualTo("-1".repeat(480));
        assertThat(bits(table, 2, "ipv6_ver_")).isEqualTo("0110");
        assertThat(bits(table, 2, "tcp_sprt_")).isEqualTo("0000000110111011");
        assertThat(bits(table, 2, "ipv4_")).isEqualTo("-1".repeat(480));
    }

    private static String bits(List<String[]> table, int row, String columnPrefix) {
        return IntStream.range(0, table.getFirst().length)
                .filter(column -> table.getFirst()[column].startsWith(columnPrefix))
                .mapToObj(column -> table.get(row)[column])
                .collect(Collectors.joining());
    }
}
