package io.flowtell.internal.pipeline;

import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.TestData;
import io.flowtell.internal.capture.TestPacket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.ObjectMapper;

class CommunityIdTest {
    /** Of the flow that this one packet makes. */
    static String idOf(TestPacket packet) throws IOException {
        return ids(List.of(packet)).getFirst();
    }

    @Test
    void givesTheSpecificationsExamplesInBothDirections() throws IOException {
        List<TestPacket> tcp = Conversation.tcp("128.232.110.120:34855", "66.35.250.204:80")
                .handshake()
                .packets();
        List<TestPacket> udp = Conversation.udp("192.168.1.52:54585", "8.8.8.8:53")
                .data(30, -40)
                .packets();

        assertThat(List.of(idOf(tcp.get(0)), idOf(tcp.get(1)))).containsOnly("1:LQU9qZlK+B5F3KDmev6m5PMibrg=");
        assertThat(List.of(idOf(udp.get(0)), idOf(udp.get(1)))).containsOnly("1:d/FP5EW3wiY1vCndhwleRRKHowQ=");
    }

    @Test
    void everyFlowOfTheSampleHasTsharksId() throws IOException {
        Path sample = testdata("sample.pcap");

        assertThat(ids(Captures.read(sample))).hasSizeGreaterThan(200).isSubsetOf(tsharkIds(sample));
    }

    /** Each packet is a flow of its own, from the lower address or from the higher. */
    @Test
    void agreesWithTsharkOnEveryIcmpTypeAndOnOtherProtocols(@TempDir Path folder) throws IOException {
        List<TestPacket> packets = new ArrayList<>();
        for (int type = 0; type < 256; type++) {
            byte[] icmp = Headers.hex("%02x03 0000".formatted(type) + "00".repeat(60));
            addBothWays(packets, "192.0.2.1", "198.51.%d." + type, IpProtocol.ICMP, icmp);
            addBothWays(packets, "2001:db8::1", "fd00::%d:" + type, IpProtocol.ICMPV6, icmp);
        }
        addBothWays(
                packets,
                "192.0.2.1",
                "203.0.113.%d",
                IpProtocol.SCTP,
                Headers.hex("9c40 0b59 00000001 00000000 0b000004"));
        addBothWays(packets, "192.0.2.1", "203.0.113.%d", 2, Headers.hex("1164 0000 00000000"));
        packets.addAll(
                Conversation.udp("192.0.2.1:40000", "192.0.2.1:53").data(8).packets());
        Path capture = Files.write(folder.resolve("all.pcap"), Captures.pcap(packets));

        // tshark gives none to a message that it finds malformed.
        List<String> expected =
                tsharkIds(capture).stream().filter(id -> !id.isEmpty()).toList();
        assertThat(expected).hasSizeGreaterThan(packets.size() - 50);
        assertThat(ids(packets)).hasSameSizeAs(packets).containsAll(expected);
    }

    private static void addBothWays(
            List<TestPacket> packets, String host, String others, int protocol, byte[] transport) {
        packets.add(TestPacket.of(
                LinkType.ETHERNET, Headers.ethernet(Headers.ip(host, others.formatted(1), protocol, transport))));
        packets.add(TestPacket.of(
                LinkType.ETHERNET, Headers.ethernet(Headers.ip(others.formatted(2), host, protocol, transport))));
    }

    private static List<String> tsharkIds(Path capture) {
        return TestData.run(
                "tshark",
                "-nr",
                capture.toString(),
                "--enable-protocol",
                "communityid",
                "-Tfields",
                "-Eoccurrence=f",
                "-ecommunityid");
    }

    private static List<String> ids(List<TestPacket> packets) throws IOException {
        List<String> ids = new ArrayList<>();
        for (String row : Runs.output(Runs.MODEL, Runs.SMALL, VerdictFormat.JSONL, false, packets)
                .lines()
                .toList()) {
            ids.add(new ObjectMapper().readTree(row).get("community_id").asString());
        }
        return ids;
    }
}
