package io.flowtell.internal.capture;

import static java.nio.ByteOrder.BIG_ENDIAN;

import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/** One captured link-layer frame: a reusable view of bytes that its source owns. */
public final class Frame {
    /** Timestamps lie between the epoch and this, in the year 2116, so their differences never overflow. */
    public static final long MAX_TIMESTAMP_NS = 1L << 62;

    private final UnsafeBuffer buffer;
    private int linkType;
    private long timestampNs;
    private int offset;
    private int capturedLength;
    private int wireLength;

    public Frame(UnsafeBuffer buffer) {
        this.buffer = buffer;
    }

    /** Points the view at other bytes of the same buffer. */
    public Frame set(int linkType, long timestampNs, int offset, int capturedLength, int wireLength) {
        this.linkType = linkType;
        this.timestampNs = timestampNs;
        this.offset = offset;
        this.capturedLength = capturedLength;
        this.wireLength = Math.max(wireLength, capturedLength);
        return this;
    }

    public DirectBuffer buffer() {
        return buffer;
    }

    /** One of the numbers in {@link LinkType}, or any other that a file declares. */
    public int linkType() {
        return linkType;
    }

    /** Nanoseconds since the epoch. */
    public long timestampNs() {
        return timestampNs;
    }

    public int offset() {
        return offset;
    }

    public int capturedLength() {
        return capturedLength;
    }

    /** The length before any snap length cut the frame. */
    public int wireLength() {
        return wireLength;
    }

    /** The offset just past the captured bytes. */
    int limit() {
        return offset + capturedLength;
    }

    /** Whether everything before this offset was captured. */
    boolean holds(int end) {
        return end <= limit();
    }

    int u16LittleEndian(int index) {
        return Character.reverseBytes((char) u16(index));
    }

    int u8(int index) {
        return buffer.getByte(index) & 0xFF;
    }

    /** Network byte order, as are {@link #i32} and {@link #i64}. */
    int u16(int index) {
        return buffer.getChar(index, BIG_ENDIAN);
    }

    int i32(int index) {
        return buffer.getInt(index, BIG_ENDIAN);
    }

    long i64(int index) {
        return buffer.getLong(index, BIG_ENDIAN);
    }
}
