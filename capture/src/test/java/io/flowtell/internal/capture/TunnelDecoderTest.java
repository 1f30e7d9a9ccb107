package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.Headers.hex;
import static io.flowtell.internal.capture.Headers.join;
import static io.flowtell.internal.capture.Wrapping.MACS;
import static io.flowtell.internal.capture.Wrapping.named;
import static io.flowtell.internal.capture.Wrapping.outer;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class TunnelDecoderTest {
    private static final byte[] IP = Headers.ip("192.0.2.1", "192.0.2.2", 17, Headers.udp(1000, 53, new byte[200]));
    private static final DecodeRules SEPARATE = new DecodeRules(false, true);

    @ParameterizedTest
    @FieldSource("io.flowtell.internal.capture.Wrapping#TUNNELS")
    void opensEightTunnelsAndNoMore(Wrapping tunnel) {
        byte[] ip = IP;
        for (int depth = 1; depth <= 8; depth++) {
            ip = tunnel.outerIp(ip);
            assertThat(raw(ip).decode().destinationPort()).isEqualTo(53);
        }
        assertThat(tunnel.around(ip).skipReason()).isEqualTo(SkipReason.TOO_DEEP);
    }

    @ParameterizedTest
    @FieldSource("io.flowtell.internal.capture.Wrapping#TUNNELS")
    void aKeptTunnelIsItselfThePacket(Wrapping tunnel) {
        TestPacket frame = tunnel.around(IP);

        assertThat(decode(new DecodeRules(true, false), frame))
                .extracting(Packet::ipOffset, Packet::ipLength)
                .containsExactly(14, frame.bytes().length - 14);
    }

    @ParameterizedTest
    @CsvSource({
        "VLAN, 15",
        "QinQ, 15",
        "QinQ, 19",
        "PPPoE, 17",
        "GRE with every field, 45",
        "NVGRE, 40",
        "VXLAN, 48",
        "Geneve, 48"
    })
    void anIdSeparatesFlowsOnlyOnRequest(Wrapping wrapping, int idOffset) {
        TestPacket one = wrapping.around(IP);
        TestPacket other = one.patch(idOffset, "09");

        assertThat(other.decode().segment()).isZero();
        assertThat(decode(SEPARATE, one).segment())
                .isNotZero()
                .isNotEqualTo(decode(SEPARATE, other).segment());
    }

    @ParameterizedTest
    @CsvSource({"VLAN, 14, e0", "MPLS, 15, 09", "NVGRE, 41, 09", "PPTP, 41, 09", "GTP-U, 49, 09"})
    void whatDiffersByDirectionNeverSeparatesFlows(Wrapping wrapping, int offset, String value) {
        TestPacket one = wrapping.around(IP);

        assertThat(decode(SEPARATE, one.patch(offset, value)).segment())
                .isEqualTo(decode(SEPARATE, one).segment());
    }

    @ParameterizedTest
    @CsvSource({
        "4789, 08000000 00000700" + MACS + "0806 0001 0800 0604 0001",
        "2152, 3201 0004 00000000 0001 0000",
        "2152, 34ff 0008 00000007 0000 00 85 00 0000 00",
        "5247, 00100008 00000000 0016"
    })
    void aTunnelThatCarriesNoIpIsItselfThePacket(int port, String payload) {
        assertThat(decode(SEPARATE, udp(50_000, port, hex(payload))))
                .extracting(Packet::destinationPort, Packet::segment)
                .containsExactly(port, 0);
    }

    @ParameterizedTest
    @ValueSource(ints = {2152, 3544, 4754, 4789, 5247, 6081, 6635, 8472})
    void ordinaryTrafficOnATunnelsPortStaysWhatItIs(int port) {
        Random random = new Random(port);
        byte[] payload = new byte[1400];
        for (int i = 0; i < 5000; i++) {
            assertThat(List.of(udp(443, port, payload), udp(port, 443, payload)))
                    .allMatch(frame ->
                            frame.skipReason() == null && frame.decode().ipOffset() == 0);
            random.nextBytes(payload);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0000 f227 3fff fdd2", "0001 0000 0102030405060708 00 0000 f227 3fff fdd2"})
    void opensTeredoInBothDirections(String indicators) {
        String client = "2001:0:c000:201::1";
        byte[] query = Headers.ip(client, "2001:db8::2", 17, Headers.udp(1000, 53, new byte[20]));
        byte[] bubble = Headers.ip("2001:db8::2", client, 59, new byte[0]);
        byte[] nonceTrailer = hex("0104 01020304");

        assertThat(udp(50_000, 3544, join(hex(indicators), query)).decode().destinationPort())
                .isEqualTo(53);
        assertThat(udp(3544, 50_000, join(hex(indicators), bubble, nonceTrailer))
                        .decode()
                        .protocol())
                .isEqualTo(59);
    }

    @Test
    void aMirrorThatTruncatesStillGivesTheInnerPacket() {
        assertThat(named("ERSPAN II").around(Arrays.copyOf(IP, 100)).decode())
                .extracting(Packet::destinationPort, Packet::payloadLength)
                .containsExactly(53, 200);
    }

    @Test
    void erspanThreeMayCarryBareIp() {
        assertThat(raw(outer(47, join(hex("0000 22eb 20000001 00000000 00000800"), IP)))
                        .decode()
                        .destinationPort())
                .isEqualTo(53);
    }

    private static TestPacket udp(int from, int to, byte[] payload) {
        return raw(outer(17, Headers.udp(from, to, payload)));
    }

    private static TestPacket raw(byte[] ip) {
        return TestPacket.of(LinkType.RAW, ip);
    }

    private static Packet decode(DecodeRules rules, TestPacket frame) {
        PacketDecoder decoder = new PacketDecoder(rules);
        assertThat(decoder.decode(frame.frame())).isNull();
        return decoder.packet();
    }
}
