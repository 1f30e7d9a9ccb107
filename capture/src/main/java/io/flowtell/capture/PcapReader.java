package io.flowtell.capture;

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
    private static final int MAGIC_MICROS = 0xA1B2C3D4;
    private static final int MAGIC_NANOS = 0xA1B23C4D;
    private static final int FILE_HEADER_BYTES = 24;
    private static final int RECORD_HEADER_BYTES = 16;

    /** libpcap's own limit. Writers do not always keep to a smaller snap length that they declare. */
    private static final int USUAL_MAX_PACKET_BYTES = 262_144;

    private boolean started;
    private int linkType;
    private long nanosPerTick;
    private int maxPacketBytes;

    PcapReader(InputWindow window, String inputName) {
        super(window, inputName);
    }

    static boolean isMagic(int magic) {
        return magic == MAGIC_MICROS || magic == MAGIC_NANOS;
    }

    @Override
    boolean next(Frame frame) throws IOException {
        if (!started) {
            readFileHeader();
        }
        if (!startRecord(RECORD_HEADER_BYTES)) {
            return false;
        }
        int capturedLength = i32(8);
        if (capturedLength < 0 || capturedLength > maxPacketBytes) {
            throw damaged("a packet claims " + Integer.toUnsignedString(capturedLength) + " bytes");
        }
        requireWhole(RECORD_HEADER_BYTES + capturedLength);
        long timestampNs =
                Integer.toUnsignedLong(i32(0)) * 1_000_000_000L + Integer.toUnsignedLong(i32(4)) * nanosPerTick;
        frame.set(linkType, timestampNs, window.position() + RECORD_HEADER_BYTES, capturedLength, i32(12));
        window.advance(RECORD_HEADER_BYTES + capturedLength);
        return true;
    }

    private void readFileHeader() throws IOException {
        requireWhole(FILE_HEADER_BYTES);
        swapped(!isMagic(i32(0)));
        nanosPerTick = i32(0) == MAGIC_NANOS ? 1 : 1000;
        maxPacketBytes = Math.clamp(
                Integer.toUnsignedLong(i32(16)),
                USUAL_MAX_PACKET_BYTES,
                InputWindow.MAX_RECORD_BYTES - RECORD_HEADER_BYTES);
        linkType = i32(20) & 0xFFFF;
        window.advance(FILE_HEADER_BYTES);
        started = true;
    }
}
