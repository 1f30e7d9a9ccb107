package io.flowtell.internal.capture;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/**
 * Writes little-endian classic pcap, as {@link PcapReader} lays it out. Only whole records reach the channel, which the caller
 * closes. It allocates nothing for a packet, and belongs to one thread at a time.
 */
public final class PcapWriter {
    /** The most bytes of a packet that libpcap and Wireshark read. */
    public static final int SNAP_LENGTH = 262_144;

    private static final long NANOS_PER_SECOND = 1_000_000_000;

    /** Of the timestamps. */
    public enum Resolution {
        MICROSECONDS(PcapReader.MAGIC_MICROS, 1000),
        NANOSECONDS(PcapReader.MAGIC_NANOS, 1);

        private final int magic;
        private final int nanosPerTick;

        Resolution(int magic, int nanosPerTick) {
            this.magic = magic;
            this.nanosPerTick = nanosPerTick;
        }
    }

    private final ByteBuffer buffer = ByteBuffer.allocateDirect(PcapReader.RECORD_HEADER_BYTES + SNAP_LENGTH)
            .order(ByteOrder.LITTLE_ENDIAN);
    private final WritableByteChannel channel;
    private final Resolution resolution;

    /** @param linkType that of every packet; see {@link LinkType} */
    public PcapWriter(WritableByteChannel channel, int linkType, Resolution resolution) {
        this.channel = channel;
        this.resolution = resolution;
        buffer.putInt(resolution.magic).putShort((short) 2).putShort((short) 4).putLong(0);
        buffer.putInt(SNAP_LENGTH).putInt(linkType);
    }

    /** Opens an empty file that only its owner can read, for packets with payloads. A pipe or a device keeps its mode. */
    public static FileChannel createPrivate(Path file) throws IOException {
        Set<PosixFilePermission> ownerOnly = PosixFilePermissions.fromString("rw-------");
        if (Files.isRegularFile(file)) {
            Files.setPosixFilePermissions(file, ownerOnly);
        }
        return FileChannel.open(
                file, Set.of(CREATE, TRUNCATE_EXISTING, WRITE), PosixFilePermissions.asFileAttribute(ownerOnly));
    }

    /** Cuts the frame at {@link #SNAP_LENGTH}. */
    public void write(Frame frame) throws IOException {
        int length = Math.min(frame.capturedLength(), SNAP_LENGTH);
        frame.buffer().getBytes(frame.offset(), beginRecord(frame.timestampNs(), length, frame.wireLength()), length);
    }

    /**
     * Returns the buffer in which the caller must now put the captured bytes.
     *
     * @param capturedLength up to {@link #SNAP_LENGTH}
     */
    public ByteBuffer beginRecord(long timestampNs, int capturedLength, int wireLength) throws IOException {
        if (buffer.remaining() < PcapReader.RECORD_HEADER_BYTES + capturedLength) {
            flush();
        }
        buffer.putInt((int) (timestampNs / NANOS_PER_SECOND));
        buffer.putInt((int) (timestampNs % NANOS_PER_SECOND) / resolution.nanosPerTick);
        return buffer.putInt(capturedLength).putInt(wireLength);
    }

    public void flush() throws IOException {
        buffer.flip();
        while (buffer.hasRemaining()) {
            channel.write(buffer);
        }
        buffer.clear();
    }
}
