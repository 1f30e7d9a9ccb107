package io.flowtell.benchmarks;

import io.flowtell.capture.Frame;
import io.flowtell.capture.LinkType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Writes classic little-endian Ethernet pcap with microsecond timestamps. */
final class PcapWriter {
    private static final int MAGIC = 0xA1B2C3D4;
    static final int SNAP_LENGTH = 262_144;
    private static final int RECORD_HEADER_BYTES = 16;
    private static final int MICROS_PER_SECOND = 1_000_000;

    private final ByteBuffer buffer = ByteBuffer.allocateDirect(4 << 20).order(ByteOrder.LITTLE_ENDIAN);
    private final WritableByteChannel channel;

    PcapWriter(WritableByteChannel channel) {
        this.channel = channel;
        buffer.putInt(MAGIC).putShort((short) 2).putShort((short) 4).putLong(0);
        buffer.putInt(SNAP_LENGTH).putInt(LinkType.ETHERNET);
    }

    /** Empties the file if it exists. */
    static FileChannel create(Path file) throws IOException {
        return FileChannel.open(
                file, StandardOpenOption.CREATE, StandardOpenOption.TRUNCATE_EXISTING, StandardOpenOption.WRITE);
    }

    void write(long timestampMicros, RecordedPacket packet, int addressKey) throws IOException {
        beginRecord(timestampMicros, packet.capturedLength(), packet.wireLength);
        packet.copyTo(buffer, addressKey);
    }

    void write(Frame frame) throws IOException {
        beginRecord(frame.timestampNs() / 1000, frame.capturedLength(), frame.wireLength());
        frame.buffer().getBytes(frame.offset(), buffer, frame.capturedLength());
    }

    void flush() throws IOException {
        buffer.flip();
        while (buffer.hasRemaining()) {
            channel.write(buffer);
        }
        buffer.clear();
    }

    private void beginRecord(long timestampMicros, int capturedLength, int wireLength) throws IOException {
        if (buffer.remaining() < RECORD_HEADER_BYTES + capturedLength) {
            flush();
        }
        buffer.putInt((int) (timestampMicros / MICROS_PER_SECOND)).putInt((int) (timestampMicros % MICROS_PER_SECOND));
        buffer.putInt(capturedLength).putInt(wireLength);
    }
}
