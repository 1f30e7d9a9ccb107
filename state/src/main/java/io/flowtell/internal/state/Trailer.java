package io.flowtell.internal.state;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/**
 * The last bytes of a state file, after the Chronicle Map. They mark the file as ours, and say where its entries are.
 * Big-endian: these fields in order, the format's version (2), and the mark.
 *
 * @param firstBitmap where the first segment's bitmap of used slots is in the file
 * @param segmentBytes from one segment's bitmap to the next
 * @param bitmapBytes from a segment's bitmap to its first slot
 * @param slots in each segment
 */
record Trailer(long firstBitmap, int segmentBytes, int bitmapBytes, int segments, int slots) {
    static final int BYTES = 40;

    private static final short VERSION = 1;
    private static final int VERSION_OFFSET = 24;
    private static final byte[] MARK = "flowtell-state".getBytes(US_ASCII);
    private static final int MAX_SEGMENT_BYTES = 16 << 20;

    static Trailer decode(ByteBuffer bytes, Path file, long fileBytes) throws IOException {
        if (!bytes.slice(BYTES - MARK.length, MARK.length).equals(ByteBuffer.wrap(MARK))) {
            throw notAStateFile(file);
        }
        int version = bytes.getChar(VERSION_OFFSET);
        if (version != VERSION) {
            throw new IOException(file + " has state format " + version + ", and this release reads " + VERSION
                    + "; upgrade Flowtell or name another file");
        }
        Trailer trailer = new Trailer(bytes.getLong(), bytes.getInt(), bytes.getInt(), bytes.getInt(), bytes.getInt());
        if (!trailer.fits(fileBytes)) {
            throw new IOException(file + " is damaged; remove it or name another file");
        }
        return trailer;
    }

    static IOException notAStateFile(Path file) {
        return new IOException(file + " is not a Flowtell state file; name another");
    }

    ByteBuffer encode() {
        return ByteBuffer.allocate(BYTES)
                .putLong(firstBitmap)
                .putInt(segmentBytes)
                .putInt(bitmapBytes)
                .putInt(segments)
                .putInt(slots)
                .putShort(VERSION)
                .put(MARK)
                .flip();
    }

    long bitmap(int segment) {
        return firstBitmap + (long) segment * segmentBytes;
    }

    /** From the segment's bitmap. */
    long slotOffset(int slot) {
        return bitmapBytes + (long) slot * Entry.BYTES;
    }

    private boolean fits(long fileBytes) {
        return segments > 0
                && slots > 0
                && bitmapBytes >= Math.ceilDiv(slots, Byte.SIZE)
                && slotOffset(slots) <= segmentBytes
                && segmentBytes <= MAX_SEGMENT_BYTES
                && firstBitmap >= 0
                && firstBitmap < fileBytes
                && bitmap(segments - 1) + slotOffset(slots) <= fileBytes;
    }
}
