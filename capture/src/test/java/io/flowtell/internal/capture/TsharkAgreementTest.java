package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.Conversation.START_NS;
import static io.flowtell.internal.capture.TestData.publicData;
import static io.flowtell.internal.capture.TestData.testdata;
import static java.nio.ByteOrder.BIG_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TsharkAgreementTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sample.pcap",
                "formats/ethernet.pcapng",
                "formats/cooked.pcap",
                "formats/cooked2.pcap",
                "formats/offload-on.pcap"
            })
    void recordedPackets(String name) throws IOException {
        assertAgreement(testdata(name));
    }

    @Test
    void builtPacketsWithTagsAndRawIp() throws IOException {
        List<TestPacket> packets = new ArrayList<>(Traffic.interleave(
                Conversation.tcp()
                        .over(ip -> Headers.ethernet(ip, 0x8100))
                        .handshake()
                        .withTcpTimestamps()
                        .data(5, -3000)
                        .close(),
                Conversation.udp("[2001:db8::1]:40000", "[2001:db8::2]:9")
                        .over(ip -> Headers.ethernet(ip, 0x88A8, 0x8100))
                        .data(1, -900),
                Conversation.ping("192.0.2.1", "192.0.2.2")
                        .over(ip -> Headers.ethernet(ip, 0x9100))
                        .data(56, -56),
                Conversation.ping("2001:db8::1", "2001:db8::2")
                        .at(START_NS + 123)
                        .data(56, -56)));
        byte[] ipv4 = Headers.ip("255.0.2.1", "128.0.2.2", 17, Headers.udp(65_535, 9, new byte[3]));
        byte[] ipv6 = Headers.ip("ff02::1", "fe80::8000:0:0:2", 17, Headers.udp(9, 65_535, new byte[3]));
        packets.addAll(List.of(
                TestPacket.of(LinkType.RAW, ipv4),
                TestPacket.of(LinkType.RAW, ipv6),
                TestPacket.of(LinkType.IPV4, ipv4),
                TestPacket.of(LinkType.IPV6, ipv6)));

        assertAgreement(Files.write(folder.resolve("built.pcapng"), Captures.pcapng(packets, BIG_ENDIAN)));
    }

    /** The cases of pcapng-test-generator, joined into one file of many sections. */
    @ParameterizedTest
    @ValueSource(strings = {"output_le", "output_be"})
    void everyKindOfPcapngBlock(String byteOrder) throws IOException {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (CaptureInput input : CaptureInput.expand(List.of(publicData("formats/pcapng/" + byteOrder)))) {
            if (input.name().endsWith(".pcapng")) {
                joined.writeBytes(Files.readAllBytes(input.path()));
            }
        }
        Path file = Files.write(folder.resolve("joined.pcapng"), joined.toByteArray());

        assertThat(Captures.read(file))
                .isNotEmpty()
                .map(packet -> packet.bytes().length + "\t" + packet.wireLength())
                .isEqualTo(TestData.run(
                        "tshark",
                        "-n",
                        "-r",
                        file.toString(),
                        "-Yframe.encap_type",
                        "-Tfields",
                        "-eframe.cap_len",
                        "-eframe.len"));
    }

    private static void assertAgreement(Path capture) throws IOException {
        assertThat(Captures.read(capture))
                .isNotEmpty()
                .map(Dissection::of)
                .containsExactlyElementsOf(Dissection.byTshark(capture));
    }
}
