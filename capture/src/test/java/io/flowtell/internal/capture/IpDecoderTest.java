package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.Headers.hex;
import static io.flowtell.internal.capture.Headers.join;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IpDecoderTest {
    private static final byte[] TCP = Headers.tcp(1000, 80, 1, 2, TcpFlags.ACK, new byte[0], new byte[100]);
    private static final String AH = "0604 0000 00000007 00000001 000000000000000000000000";

    @ParameterizedTest
    @CsvSource({
        "192.0.2.1, 51, " + AH,
        "2001:db8::1, 51, " + AH,
        "2001:db8::1, 44, 0600 0000 00000007",
        "2001:db8::1, 43, 0602 0400 00000000 20010db8000000000000000000000001",
        "2001:db8::1, 0, 2b00 0104 00000000 3c00 0000 00000000 3300 0104 00000000" + AH
    })
    void findsTcpBehindExtensionHeaders(String host, int first, String headers) {
        Packet packet =
                raw(Headers.ip(host, host, first, join(hex(headers), TCP))).decode();

        assertThat(packet)
                .extracting(Packet::protocol, Packet::destinationPort, Packet::payloadLength, Packet::isFragment)
                .containsExactly(6, 80, 100, false);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2, 4, 41, 43, 44, 47, 50, 89, 132, 137})
    void otherProtocolsOverIpv4HaveNoPorts(int protocol) {
        assertThat(raw(Wrapping.outer(protocol, hex("ff".repeat(40)))).decode())
                .extracting(Packet::protocol, Packet::sourcePort, Packet::destinationPort, Packet::payloadLength)
                .containsExactly(protocol, 0, 0, 40);
    }

    @Test
    void anEmptyIpv6PacketIsNotTakenForAnOffloadedOne() {
        byte[] padded = join(Headers.ip("2001:db8::1", "2001:db8::2", 59, new byte[0]), new byte[6]);

        assertThat(raw(padded).decode().ipLength()).isEqualTo(40);
    }

    @Test
    void anOffloadedPacketInATunnelHasTheLengthOfItsFrame() {
        byte[] inner = raw(Headers.ip("192.0.2.1", "192.0.2.2", 6, TCP))
                .patch(2, "0000")
                .bytes();
        TestPacket frame = Wrapping.named("VXLAN").around(inner);

        assertThat(frame.decode().payloadLength()).isEqualTo(100);
        assertThat(frame.patch(16, "0000").snap(128).decode().payloadLength()).isEqualTo(100);
    }

    private static TestPacket raw(byte[] ip) {
        return TestPacket.of(LinkType.RAW, ip);
    }
}
