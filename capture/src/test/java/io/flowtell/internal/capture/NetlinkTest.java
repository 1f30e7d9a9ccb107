package io.flowtell.internal.capture;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteOrder;
import java.util.HexFormat;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

class NetlinkTest {
    @Test
    void writesMessagesAsTheKernelsHeadersLayThemOut() {
        assumeTrue(ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN), "the expected bytes are little-endian");
        NetlinkWriter writer = new NetlinkWriter(256);
        writer.begin(0xFFFF, -1, -1, -1).put128(1, -1, -1).put128(1, -1, -1).put128(1, -1, -1);
        writer.finish();

        NetfilterQueue.acceptUpTo(writer, 0x0102, 0x8000_0005);
        int nest = writer.begin(0x100, 7, 10, 0).beginNest(2);
        writer.put(1, 1, 6).put(3, 2, 443).endNest(nest);
        writer.askForAnswer();

        String verdict = "20000000 0303 0100 00000000 00000000 00 00 0102  0c00 0200 00000001 80000005";
        String nested =
                "28000000 0001 0500 07000000 00000000 0a 00 0000  1400 0280 0500 0100 06000000 0600 0300 01bb0000";
        assertThat(HexFormat.of().formatHex(bytes(writer))).isEqualTo((verdict + nested).replace(" ", ""));
    }

    @Property(seed = "1")
    void findsThePacketAmongOtherAttributes(
            @ForAll int id,
            @ForAll int wireLength,
            @ForAll @IntRange(max = 8) int otherBytes,
            @ForAll @IntRange(min = 1, max = 8) int payloadBytes) {
        byte[] message = bytes(new NetlinkWriter(256)
                .begin(NetfilterQueue.NFQNL_MSG_PACKET, 0, 2, 0)
                .put(1, 7, Integer.toUnsignedLong(id) << 24)
                .put(9, otherBytes, -1)
                .put(13, 4, wireLength)
                .put(10, payloadBytes, 0x45));
        QueuedPacket packet = new QueuedPacket();

        // The kernel does not pad the payload.
        assertThat(packet.read(new UnsafeBuffer(message), 0, message.length - (-payloadBytes & 3)))
                .isTrue();

        assertThat(packet.id).isEqualTo(id);
        assertThat(packet.wireLength).isEqualTo(wireLength);
        assertThat(packet.capturedLength).isEqualTo(payloadBytes);
        assertThat(message[packet.offset + payloadBytes - 1]).isEqualTo((byte) 0x45);
    }

    @Property(seed = "1")
    void staysWithinACutOrDamagedMessage(
            @ForAll @IntRange(max = 52) int end, @ForAll @IntRange(max = 51) int place, @ForAll byte damage) {
        byte[] message =
                bytes(new NetlinkWriter(64).begin(0, 0, 0, 0).put(1, 7, 0).put128(10, 0, 0));
        message[place] = damage;
        QueuedPacket packet = new QueuedPacket();

        packet.read(new UnsafeBuffer(message, 0, end), 0, end);

        assertThat(packet.capturedLength).isBetween(0, end - packet.offset);
    }

    private static byte[] bytes(NetlinkWriter writer) {
        return writer.memory().asSlice(0, writer.finish()).toArray(JAVA_BYTE);
    }
}
