package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.TcpFlags.ACK;
import static io.flowtell.internal.capture.TcpFlags.SYN;
import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PacketDecoderTest {
    private static final byte[] UDP = Headers.udp(1000, 53, new byte[100]);
    private static final byte[] TCP = Headers.tcp(1000, 80, 1, 2, ACK, new byte[0], new byte[100]);

    @Test
    void anySnapLengthThatLeavesTheHeadersGivesTheSameSizes() throws IOException {
        for (TestPacket whole : Captures.read(testdata("formats/ethernet.pcap"))) {
            Packet expected = whole.decode();
            boolean tcp = expected.protocol() == IpProtocol.TCP;
            int ports = expected.transportOffset() + (tcp || expected.protocol() == IpProtocol.UDP ? 4 : 0);
            for (int snap = 0; snap < 130; snap++) {
                TestPacket cut = whole.snap(snap);
                if (snap < ports) {
                    assertThat(cut.skipReason()).isEqualTo(SkipReason.CUT_HEADERS);
                    continue;
                }
                Packet packet = cut.decode();
                boolean opaque = tcp && snap < expected.transportOffset() + 14;
                assertThat(packet.isOpaque()).isEqualTo(opaque);
                assertThat(packet.destinationPort()).isEqualTo(expected.destinationPort());
                assertThat(packet.ipLength()).isEqualTo(expected.ipLength());
                assertThat(packet.payloadLength()).isEqualTo(opaque ? 0 : expected.payloadLength());
            }
        }
    }

    @Test
    void ethernetPaddingIsNoPayload() {
        Packet packet = Conversation.tcp()
                .over(ip -> Arrays.copyOf(Headers.ethernet(ip), 60))
                .data(1)
                .packets()
                .getFirst()
                .decode();

        assertThat(packet.ipLength()).isEqualTo(41);
        assertThat(packet.payloadLength()).isEqualTo(1);
    }

    @Test
    void anOffloadedPacketWithoutALengthHasThatOfItsFrame() {
        assertThat(ipv4(6, TCP).patch(2, "0000").snap(60).decode().payloadLength())
                .isEqualTo(100);
        assertThat(ipv6(6, TCP).patch(4, "0000").snap(60).decode().payloadLength())
                .isEqualTo(100);
    }

    @Test
    void findsTheTransportBehindIpOptionsAndExtensionHeaders() {
        Packet options = ipv4(6, Headers.join(Headers.hex("01010101"), TCP))
                .patch(0, "46")
                .decode();
        Packet extensions = ipv6(0, Headers.join(Headers.hex("3c00 0104 00000000 0601 010c"), new byte[12], TCP))
                .decode();

        assertThat(List.of(options, extensions))
                .extracting(Packet::protocol, Packet::destinationPort, Packet::payloadLength, Packet::optionsLength)
                .containsExactly(tuple(6, 80, 100, 4), tuple(6, 80, 100, 24));
    }

    @Test
    void aFirstFragmentStandsForItsDatagram() {
        byte[] start = Arrays.copyOf(UDP, 48);

        assertThat(ipv4(17, start).patch(6, "2000").decode().payloadLength()).isEqualTo(100);
        assertThat(ipv6(44, Headers.join(Headers.hex("1100 0001 00000007"), start))
                        .decode()
                        .payloadLength())
                .isEqualTo(100);
    }

    @ParameterizedTest
    @CsvSource({
        "020405b4, 1460",
        "0101 0402 02040218, 536",
        "00000000 020405b4, 0",
        "0300 0101 020405b4, 0",
        "0101 0204, 0"
    })
    void findsTheMssAmongASynsOptions(String options, int mss) {
        assertThat(ipv4(6, Headers.tcp(1, 2, 0, 0, SYN, Headers.hex(options), new byte[0]))
                        .decode()
                        .mss())
                .isEqualTo(mss);
    }

    @Test
    void saysWhyAFrameIsOfNoUse() {
        assertThat(Conversation.udp()
                        .data(1)
                        .packets()
                        .getFirst()
                        .patch(12, "0806")
                        .skipReason())
                .isEqualTo(SkipReason.NOT_IP);
        assertThat(TestPacket.of(147, new byte[60]).skipReason()).isEqualTo(SkipReason.UNSUPPORTED_LINK);
        assertThat(List.of(
                        ipv4(17, UDP).patch(6, "0010"), ipv6(44, Headers.join(Headers.hex("1100 0080 00000007"), UDP))))
                .map(TestPacket::decode)
                .allMatch(packet -> packet.isLaterFragment() && packet.sourcePort() == 0);
        assertThat(List.of(
                        ipv4(6, TCP).patch(0, "55"),
                        ipv4(6, TCP).patch(0, "44"),
                        ipv4(6, TCP).patch(2, "0013"),
                        ipv4(6, TCP).patch(2, "0027"),
                        ipv4(6, TCP).patch(32, "40"),
                        ipv4(17, Arrays.copyOf(UDP, 7)),
                        ipv6(0, Headers.hex("06ff 0000 00000000"))))
                .map(TestPacket::skipReason)
                .containsOnly(SkipReason.MALFORMED);
    }

    @Property(seed = "1", tries = 20)
    void damagedHeadersNeverLeadPastTheCapturedBytes(@ForAll long seed) {
        Random random = new Random(seed);
        for (TestPacket original : Traffic.random(seed, 200)) {
            TestPacket frame = original.snap(random.nextInt(30, 97));
            for (int i = 0; i < 4; i++) {
                frame.bytes()[random.nextInt(12, frame.bytes().length)] = (byte) random.nextInt(1 << random.nextInt(9));
            }
            if (frame.skipReason() == null) {
                Packet packet = frame.decode();
                assertThat(packet.payloadLength()).isNotNegative();
                assertThat(packet.ipOffset() + packet.ipHeaderLength()).isLessThanOrEqualTo(frame.bytes().length);
                assertThat(packet.transportCaptured())
                        .isBetween(0, Math.clamp(frame.bytes().length - packet.transportOffset(), 0, 60));
            }
        }
    }

    private static TestPacket ipv4(int protocol, byte[] payload) {
        return TestPacket.of(LinkType.RAW, Headers.ip("192.0.2.1", "192.0.2.2", protocol, payload));
    }

    private static TestPacket ipv6(int protocol, byte[] payload) {
        return TestPacket.of(LinkType.RAW, Headers.ip("2001:db8::1", "2001:db8::2", protocol, payload));
    }
}
