package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static io.flowtell.internal.capture.TestData.testdata;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.TestData;
import io.flowtell.internal.capture.TestPacket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** How traffic was captured and stored changes neither its flows nor their labels. */
class SameTrafficTest {
    private static final Path SAMPLE = testdata("sample.pcap");

    @TempDir
    Path folder;

    @Test
    void asCompressedPcapng() throws IOException {
        Path file = Files.write(folder.resolve("a"), Captures.pcapng(Captures.read(SAMPLE), BIG_ENDIAN));
        TestData.run("gzip", file.toString());

        assertThat(verdicts(folder.resolve("a.gz"))).isEqualTo(verdicts(SAMPLE));
    }

    @Test
    void cutTo128Bytes() throws IOException {
        Path whole = testdata("test/tls/tls-1-whole.pcap");

        assertThat(verdicts(pcap(Captures.read(whole).stream().map(packet -> packet.snap(128)))))
                .isEqualTo(verdicts(whole));
    }

    @Test
    void inRotatedFiles() throws IOException {
        List<TestPacket> packets = Captures.read(SAMPLE);
        Path rotated = Files.createDirectory(folder.resolve("rotated"));
        for (int start = 0; start < packets.size(); start += 250) {
            Files.write(
                    rotated.resolve("a.pcap" + start),
                    Captures.pcap(packets.subList(start, Math.min(start + 250, packets.size()))));
        }

        assertThat(verdicts(rotated)).isEqualTo(verdicts(SAMPLE));
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 10_000, 500_000})
    void withEveryPacketDoubled(long delayNs) throws IOException {
        Stream<TestPacket> doubled = Captures.read(SAMPLE).stream()
                .flatMap(packet -> Stream.of(packet, packet.at(packet.timestampNs() + delayNs)))
                .sorted(Comparator.comparingLong(TestPacket::timestampNs));

        assertThat(verdicts(pcap(doubled))).isEqualTo(verdicts(SAMPLE));
    }

    @Test
    void withTimestampsThatStepBack() throws IOException {
        List<TestPacket> packets = Captures.read(SAMPLE);
        Stream<TestPacket> jittered = IntStream.range(0, packets.size())
                .mapToObj(i -> packets.get(i).at(packets.get(i).timestampNs() - i % 3 * 1_000_000L));

        assertThat(verdicts(pcap(jittered))).isEqualTo(verdicts(SAMPLE));
    }

    @Test
    void withOffloads() throws IOException {
        assertThat(verdicts(testdata("formats/offload-on.pcap")))
                .isEqualTo(verdicts(testdata("formats/offload-off.pcap")));
    }

    @Test
    void withTheSynAckStoredFirst() throws IOException {
        List<TestPacket> packets = new ArrayList<>(
                Conversation.tcp().handshake().data(517, -1400, 80).packets());
        List<String> inOrder = verdicts(pcap(packets.stream()));
        packets.addFirst(packets.remove(1));

        assertThat(verdicts(pcap(packets.stream()))).isEqualTo(inOrder);
    }

    @Test
    void theServersHalfAloneStillGetsAVerdict() throws IOException {
        Conversation half = Conversation.tcp().handshake().lose(1).lose(2).data(-1400, -80);

        assertThat(verdicts(pcap(half.packets().stream())))
                .singleElement()
                .asString()
                .startsWith("192.0.2.1,40000,192.0.2.2,443,");
    }

    @Test
    void aFloodOfSinglePacketsThatFillsTheTableLosesNoVerdict() throws IOException {
        int flows = 60_000;
        Stream<TestPacket> flood = IntStream.range(0, flows)
                .mapToObj(i -> Conversation.udp("192.0.2.1:" + (1024 + i), "192.0.2.2:53")
                        .data(10)
                        .packets()
                        .getFirst());
        TestPacket arp = TestPacket.of(1, Headers.hex("ffffffffffff 020000000001 0806 0001080006040001"));

        assertThat(verdicts(pcap(Stream.concat(flood, Stream.of(arp))), "--memory", "4M", "--workers", "1").stream()
                        .distinct()
                        .count())
                .isEqualTo(flows);
        assertThat(statistics().required("evicted").longValue()).isPositive();
    }

    private Path pcap(Stream<TestPacket> packets) throws IOException {
        return Files.write(folder.resolve("a.pcap"), Captures.pcap(packets.toList()));
    }

    /** Endpoints, protocol, label and confidence. Also checks that every packet and flow is accounted for. */
    private List<String> verdicts(Path capture, String... options) throws IOException {
        Stream<Object> command = Stream.of("classify", capture, "-o", "-", "--stats", folder.resolve("stats"));
        List<String> rows = flowtell(Stream.concat(command, Stream.of(options)).toArray())
                .succeeded()
                .out()
                .lines()
                .skip(1)
                .map(row -> String.join(",", List.of(row.split(",", -1)).subList(1, 8)))
                .sorted()
                .toList();
        JsonNode stats = statistics();
        long skipped = stats.required("skipped")
                .valueStream()
                .mapToLong(JsonNode::longValue)
                .sum();
        assertThat(stats.required("packets").longValue())
                .isEqualTo(stats.required("flow_packets").longValue() + skipped);
        assertThat(rows.size()).isPositive().isEqualTo(stats.required("flows").intValue());
        return rows;
    }

    private JsonNode statistics() throws IOException {
        return new ObjectMapper().readTree(folder.resolve("stats").toFile());
    }
}
