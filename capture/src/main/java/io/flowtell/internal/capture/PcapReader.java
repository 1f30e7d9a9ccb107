package io.flowtell.internal.capture;

import java.io.EOFException;
import java.io.IOException;

/**
 * Reads classic pcap. Every field has the byte order of the magic number.
 *
 * <pre>
 * file header    0 magic   4 version   8 unused (8)   16 snap length   20 link type (low 16 bits)
 * packet record  0 seconds   4 micro- or nanoseconds   8 captured length   12 wire length   16 bytes
 * </pre>
 */
final class PcapReader extends CaptureReader {
    static final int MAGIC_MICROS = 0xA1B2C3D4;
    static final int MAGIC_NANOS = 0xA1B23C4D;
    private static final int FILE_HEADER_BYTES = 24;
    static final int RECORD_HEADER_BYTES = 16;

    /** libpcap's own limit. Writers do not always keep to a smaller snap length that they declare. */
    private static final int USUAL_MAX_PACKET_BYTES = 262_144;

    private int snapLength;
    private int linkType;
    private long nanosPerTick;
    /** 0 until the file header is read. */
    private int maxPacketBytes;

    PcapReader(InputWindow window, String inputName) {
        super(window, inputName);
    }

    static boolean isMagic(int magic) {
        return magic == MAGIC_MICROS || magic == MAGIC_NANOS;
    }

    @Override
    boolean next(Frame frame) throws IOException {
        if (!startRecord(RECORD_HEADER_BYTES)) {
            return false;
        }
        int capturedLength = i32(8);
        if (capturedLength <= 0
                || capturedLength > maxPacketBytes
                || !window.require(RECORD_HEADER_BYTES + capturedLength)) {
            if (!settleOddRecord()) {
                return false;
            }
            capturedLength = i32(8);
        }
        long timestampNs =
                Integer.toUnsignedLong(i32(0)) * 1_000_000_000L + Integer.toUnsignedLong(i32(4)) * nanosPerTick;
        frame.set(linkType, timestampNs, window.position() + RECORD_HEADER_BYTES, capturedLength, i32(12));
        window.advance(RECORD_HEADER_BYTES + capturedLength);
        return true;
    }

    @Override
    boolean isAtPacket() {
        return maxPacketBytes > 0 && window.remaining() > 0;
    }

    /**
     * Deals with all but an ordinary packet, and leaves a whole packet record at the window's position; false at the end of
     * the input. A file header comes first, and again wherever files were joined with {@code cat}.
     */
    private boolean settleOddRecord() throws IOException {
        while (maxPacketBytes == 0 || (i32(8) == 0 && (isMagic(i32(0)) || isMagic(Integer.reverseBytes(i32(0)))))) {
            readFileHeader();
            if (!startRecord(RECORD_HEADER_BYTES)) {
                return false;
            }
        }
        int capturedLength = i32(8);
        if (i64(0) == 0 && i64(8) == 0) {
            throw damaged("zeros stand where a packet should");
        }
        boolean plausible = capturedLength >= 0 && capturedLength <= maxPacketBytes;
        if (plausible && window.require(RECORD_HEADER_BYTES + capturedLength)) {
            return true;
        }
        // A length that runs past the end is a cut file only if a packet could have had it.
        if (plausible && capturedLength <= i32(12) && (snapLength <= 0 || capturedLength <= snapLength)) {
            throw new EOFException();
        }
        throw damaged("a packet claims " + Integer.toUnsignedString(capturedLength) + " bytes");
    }

    private void readFileHeader() throws IOException {
        requireWhole(FILE_HEADER_BYTES);
        swapped(!isMagic(window.buffer().getInt(window.position())));
        nanosPerTick = i32(0) == MAGIC_NANOS ? 1 : 1000;
        maxPacketBytes = Math.clamp(
                Integer.toUnsignedLong(i32(16)),
                USUAL_MAX_PACKET_BYTES,
                InputWindow.MAX_RECORD_BYTES - RECORD_HEADER_BYTES);
        snapLength = i32(16);
        linkType = i32(20) & 0xFFFF;
        window.advance(FILE_HEADER_BYTES);
    }
}
