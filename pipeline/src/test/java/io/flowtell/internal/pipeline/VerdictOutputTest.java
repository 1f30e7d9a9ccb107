package io.flowtell.internal.pipeline;

import static io.flowtell.internal.capture.Conversation.START_NS;
import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Traffic;
import io.flowtell.internal.inference.Model;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.ObjectMapper;

class VerdictOutputTest {
    private static final List<TestPacket> TWO_FLOWS = Traffic.interleave(
            Conversation.tcp().handshake().data(500, -1000, 20, -30).close(),
            Conversation.udp("[2001:db8::9]:40000", "[2001:db8::2]:53")
                    .at(START_NS + 1_234_567)
                    .data(30, -90));

    @Test
    void writesARowAtTheVerdict() throws IOException {
        assertThat(Runs.output(Runs.MODEL, Runs.SMALL, VerdictFormat.CSV, false, TWO_FLOWS))
                .isEqualTo("""
                ts,src_ip,src_port,dst_ip,dst_port,proto,label,confidence,packets,classifier
                2023-11-14T22:13:20.000000Z,192.0.2.1,40000,192.0.2.2,443,tcp,large,0.881,6,sizes
                2023-11-14T22:13:20.001234Z,2001:db8::9,40000,2001:db8::2,53,udp,small,0.731,2,sizes
                """);
    }

    @Test
    void writesARowWithCountersAtTheEnd() throws IOException {
        assertThat(Runs.output(Runs.MODEL, Runs.SMALL, VerdictFormat.JSONL, true, TWO_FLOWS)
                        .lines())
                .hasSize(2)
                .contains("""
                {"ts":"2023-11-14T22:13:20.000000Z","src_ip":"192.0.2.1","src_port":40000,"dst_ip":"192.0.2.2","dst_port":443,\
                "proto":"tcp","label":"large","confidence":0.881,"packets":10,"classifier":"sizes",\
                "duration":0.009000,"src_packets":6,"src_bytes":764,"dst_packets":4,"dst_bytes":1194,\
                "community_id":"1:ID"}""".replace("1:ID", CommunityIdTest.idOf(TWO_FLOWS.getFirst())));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void bothFormatsHoldTheSameRows(boolean atEnd) throws IOException {
        List<TestPacket> packets = Captures.read(testdata("sample.pcap"));

        assertThat(rows(Runs.MODEL, VerdictFormat.CSV, atEnd, packets))
                .hasSizeGreaterThan(200)
                .isEqualTo(rows(Runs.MODEL, VerdictFormat.JSONL, atEnd, packets).stream()
                        .peek(row -> assertThat(row.remove("community_id")).startsWith("1:"))
                        .toList());
    }

    static Stream<String> awkwardTexts() {
        return Stream.of(
                "a,b",
                "say \"hi\"",
                "\"",
                "two\nlines",
                "a\r\nb",
                "a;b\tc",
                "back\\slash",
                " padded ",
                "",
                "vidéo 视频 🎬",
                "bell\u0007",
                "long,\"é".repeat(50_000));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("awkwardTexts")
    void parsersReadAwkwardLabelsAndNamesBack(String text) throws IOException {
        for (VerdictFormat format : List.of(VerdictFormat.CSV, VerdictFormat.JSONL)) {
            assertThat(rows(Runs.model(text, text, "large"), format, true, TWO_FLOWS))
                    .extracting(row -> row.get("label"), row -> row.get("classifier"))
                    .containsExactlyInAnyOrder(tuple(text, text), tuple("large", text));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"=1+1", "+1", "-1", "@sum", " =1", "\tx", "=a,\"b\""})
    void csvAloneKeepsSpreadsheetsFromRunningALabel(String label) throws IOException {
        Model model = Runs.model("sizes", label, "large");

        assertThat(rows(model, VerdictFormat.CSV, false, TWO_FLOWS))
                .map(row -> row.get("label"))
                .contains("'" + label);
        assertThat(rows(model, VerdictFormat.JSONL, false, TWO_FLOWS))
                .map(row -> row.get("label"))
                .contains(label);
    }

    @Test
    void aMissedHandshakeOrCutFlagsMakeAFlowUnknown() throws IOException {
        List<TestPacket> packets = new ArrayList<>(Conversation.tcp().data(500).packets());
        Conversation.tcp("192.0.2.7:40000", "192.0.2.2:443")
                .handshake()
                .data(500)
                .packets()
                .forEach(packet -> packets.add(packet.snap(40)));

        assertThat(rows(Runs.MODEL, VerdictFormat.CSV, false, packets))
                .map(row -> row.get("label") + " " + row.get("confidence"))
                .containsExactly("unknown 0.000", "unknown 0.000");
    }

    private static List<Map<String, String>> rows(
            Model model, VerdictFormat format, boolean atEnd, List<TestPacket> packets) throws IOException {
        String text = Runs.output(model, Runs.SMALL, format, atEnd, packets);
        if (format == VerdictFormat.CSV) {
            try (CSVParser parser = CSVParser.parse(
                    text, CSVFormat.RFC4180.builder().setHeader().get())) {
                List<CSVRecord> records = parser.getRecords();
                assertThat(records).allMatch(CSVRecord::isConsistent);
                return records.stream().map(CSVRecord::toMap).toList();
            }
        }
        ObjectMapper json = new ObjectMapper();
        List<Map<String, String>> rows = new ArrayList<>();
        for (String line : text.lines().toList()) {
            rows.add(json.readerForMapOf(String.class).readValue(line));
        }
        return List.copyOf(rows);
    }
}
