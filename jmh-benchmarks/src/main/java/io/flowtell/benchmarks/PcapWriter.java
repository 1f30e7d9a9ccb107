package io.flowtell.benchmarks;

import io.flowtell.capture.LinkType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.WritableByteChannel;

/** Writes classic little-endian Ethernet pcap with microsecond timestamps. */
final class PcapWriter {
    private static final int MAGIC = 0xA1B2C3D4;
    private static final int SNAP_LENGTH = 262_144;
    private static final int RECORD_HEADER_BYTES = 16;
    private static final int MICROS_PER_SECOND = 1_000_000;

    private final ByteBuffer buffer = ByteBuffer.allocateDirect(4 << 20).order(ByteOrder.LITTLE_ENDIAN);
    private final WritableByteChannel channel;

    PcapWriter(WritableByteChannel channel) {
        this.channel = channel;
        buffer.putInt(MAGIC).putShort((short) 2).putShort((short) 4).putLong(0);
        buffer.putInt(SNAP_LENGTH).putInt(LinkType.ETHERNET);
    }

    void write(long timestampMicros, RecordedPacket packet, int addressKey) throws IOException {
        if (buffer.remaining() < RECORD_HEADER_BYTES + packet.capturedLength()) {
            flush();
        }
        buffer.putInt((int) (timestampMicros / MICROS_PER_SECOND)).putInt((int) (timestampMicros % MICROS_PER_SECOND));
        buffer.putInt(packet.capturedLength()).putInt(packet.wireLength);
        packet.copyTo(buffer, addressKey);
    }

    void flush() throws IOException {
        buffer.flip();
        while (buffer.hasRemaining()) {
            channel.write(buffer);
        }
        buffer.clear();
    }
}
