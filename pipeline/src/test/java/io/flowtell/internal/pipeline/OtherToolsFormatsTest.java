package io.flowtell.internal.pipeline;

import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Traffic;
import io.flowtell.internal.inference.Model;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

class OtherToolsFormatsTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<TestPacket> CONNECTION = Conversation.tcp("128.232.110.120:34855", "66.35.250.204:80")
            .handshake()
            .data(500, -1000)
            .close()
            .packets();

    @Test
    void aZeekLogHasItsHeaderAndARowOfEachEndedFlow() throws IOException {
        assertThat(output(Runs.MODEL, VerdictFormat.ZEEK, CONNECTION)
                        .replaceFirst("\tC[0-9a-v]{13}\t", "\tUID\t")
                        .replace('\t', ' '))
                .isEqualTo("""
                #separator \\x09
                #set_separator ,
                #empty_field (empty)
                #unset_field -
                #path conn
                #fields ts uid id.orig_h id.orig_p id.resp_h id.resp_p proto service duration orig_bytes resp_bytes orig_pkts \
                orig_ip_bytes resp_pkts resp_ip_bytes community_id confidence classifier
                #types time string addr port addr port enum string interval count count count count count count string double string
                1700000000.000000 UID 128.232.110.120 34855 66.35.250.204 80 tcp large 0.007000 - - 5 704 3 1124 \
                1:LQU9qZlK+B5F3KDmev6m5PMibrg= 0.881 sizes
                """);
    }

    @Test
    void anEveEventHasSuricatasFields() throws IOException {
        assertThat(output(Runs.MODEL, VerdictFormat.EVE, CONNECTION).replaceFirst("(?<=\"flow_id\":)\\d+", "1"))
                .isEqualTo("""
                {"timestamp":"2023-11-14T22:13:20.007000+0000","flow_id":1,"event_type":"flow","src_ip":"128.232.110.120","src_port":34855,\
                "dest_ip":"66.35.250.204","dest_port":80,"proto":"TCP","app_proto":"large","community_id":"1:LQU9qZlK+B5F3KDmev6m5PMibrg=",\
                "flow":{"pkts_toserver":5,"pkts_toclient":3,"bytes_toserver":704,"bytes_toclient":1124,\
                "start":"2023-11-14T22:13:20.000000+0000","end":"2023-11-14T22:13:20.007000+0000","age":0,"state":"closed","reason":"shutdown"},\
                "flowtell":{"confidence":0.881,"classifier":"sizes"}}
                """);
    }

    @Test
    void allFormatsHoldTheSameFlows() throws IOException {
        List<TestPacket> packets = Captures.read(testdata("sample.pcap"));
        List<String> expected = values(
                VerdictFormat.JSONL, packets, "/community_id", "/label", "/src_ip", "/src_packets", "/dst_bytes");

        assertThat(values(
                        VerdictFormat.EVE,
                        packets,
                        "/community_id",
                        "/app_proto",
                        "/src_ip",
                        "/flow/pkts_toserver",
                        "/flow/bytes_toclient"))
                .hasSizeGreaterThan(200)
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(zeekRows(Runs.MODEL, packets))
                .map(row -> String.join(" ", row[15], row[7], row[2], row[11], row[14]))
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(zeekRows(Runs.MODEL, packets)).map(row -> row[1]).doesNotHaveDuplicates();
    }

    @Test
    void eveSaysHowAndWhyAFlowEnded() throws IOException {
        List<TestPacket> packets = Traffic.interleave(
                Conversation.udp().data(30).after(Duration.ofMinutes(2)).data(30, -30),
                Conversation.tcp().handshake().close().handshake());

        assertThat(values(VerdictFormat.EVE, packets, "/proto", "/flow/state", "/flow/reason"))
                .containsExactlyInAnyOrder(
                        "UDP new timeout", "UDP established shutdown", "TCP closed forced", "TCP established shutdown");
    }

    @Test
    void icmpHasItsTypesInPlaceOfPorts() throws IOException {
        List<TestPacket> ping =
                Conversation.ping("2001:db8::1", "2001:db8::2").data(56, -56).packets();

        assertThat(values(VerdictFormat.EVE, ping, "/proto", "/icmp_type", "/icmp_code", "/src_port"))
                .containsExactly("IPv6-ICMP 128 0 ");
        assertThat(zeekRows(Runs.MODEL, ping).getFirst())
                .containsSequence("2001:db8::1", "128", "2001:db8::2", "129", "icmp");
    }

    @ParameterizedTest
    @CsvSource(
            value = {
                "'a\tb\nc'|a\\x09b\\x0ac",
                "-|\\x2d",
                "(empty)|\\x28empty)",
                "''|(empty)",
                "a\\x41|a\\x5cx41",
                "vidéo \"1\"|vidéo \"1\""
            },
            delimiter = '|')
    void aLabelStaysOneValue(String label, String inZeek) throws IOException {
        Model model = Runs.model(label, "small", label);

        assertThat(zeekRows(model, CONNECTION))
                .singleElement()
                .satisfies(row -> assertThat(List.of(row[7], row[17])).containsOnly(inZeek));
        assertThat(JSON.readTree(output(model, VerdictFormat.EVE, CONNECTION))
                        .get("app_proto")
                        .asString())
                .isEqualTo(label);
    }

    private static List<String[]> zeekRows(Model model, List<TestPacket> packets) throws IOException {
        return output(model, VerdictFormat.ZEEK, packets)
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split("\t", -1))
                .toList();
    }

    private static List<String> values(VerdictFormat format, List<TestPacket> packets, String... pointers)
            throws IOException {
        List<String> rows = new ArrayList<>();
        for (String line : output(Runs.MODEL, format, packets).lines().toList()) {
            JsonNode row = JSON.readTree(line);
            rows.add(Stream.of(pointers)
                    .map(pointer -> row.at(pointer).asString())
                    .collect(Collectors.joining(" ")));
        }
        return rows;
    }

    private static String output(Model model, VerdictFormat format, List<TestPacket> packets) throws IOException {
        return Runs.output(model, Runs.SMALL, format, !format.isOfEndedFlows(), packets);
    }
}
