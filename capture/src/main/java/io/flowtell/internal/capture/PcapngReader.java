package io.flowtell.internal.capture;

import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads pcapng. Each section has its own byte order and interfaces; blocks of other types are passed over.
 *
 * <pre>
 * any block        0 type   4 total length   8 body ...   total length again
 * section header   8 byte-order magic   12 major version
 * interface        8 link type (2)   12 snap length   16 options
 * enhanced packet  8 interface   12 time, high half   16 low half   20 captured length   24 wire length   28 bytes
 * obsolete packet  the same, with a 2-byte interface
 * simple packet    8 wire length   12 bytes
 * </pre>
 */
final class PcapngReader extends CaptureReader {
    /** Reads the same in both byte orders. */
    static final int SECTION_HEADER = 0x0A0D0D0A;

    private static final int INTERFACE = 1;
    private static final int OBSOLETE_PACKET = 2;
    private static final int SIMPLE_PACKET = 3;
    private static final int ENHANCED_PACKET = 6;
    private static final int BYTE_ORDER_MAGIC = 0x1A2B3C4D;
    private static final int MIN_BLOCK_BYTES = 12;
    private static final int TRAILER_BYTES = 4;
    private static final int OPTION_END = 0;
    private static final int OPTION_TIME_RESOLUTION = 9;
    private static final int OPTION_TIME_OFFSET = 14;
    private static final int MAX_INTERFACES = 65_536;

    private final List<PcapngInterface> interfaces = new ArrayList<>();

    /** Simple packet blocks have no time of their own, and take that of the packet before. */
    private long timestampNs;

    PcapngReader(InputWindow window, String inputName) {
        super(window, inputName);
    }

    @Override
    boolean next(Frame frame) throws IOException {
        while (startRecord(MIN_BLOCK_BYTES)) {
            int type = i32(0);
            switch (type) {
                case ENHANCED_PACKET, OBSOLETE_PACKET -> {
                    readPacket(frame, type);
                    return true;
                }
                case SIMPLE_PACKET -> {
                    readSimplePacket(frame);
                    return true;
                }
                case SECTION_HEADER -> readSectionHeader();
                case INTERFACE -> readInterface();
                default -> skipBlock();
            }
        }
        return false;
    }

    @Override
    boolean isAtPacket() {
        if (window.remaining() < Integer.BYTES) {
            // Too little to tell, and nearly every block is a packet.
            return window.remaining() > 0;
        }
        int type = i32(0);
        return type == ENHANCED_PACKET || type == OBSOLETE_PACKET || type == SIMPLE_PACKET;
    }

    private void readPacket(Frame frame, int type) throws IOException {
        int length = loadBlock(32);
        PcapngInterface source = interfaceAt(type == ENHANCED_PACKET ? i32(8) : u16(8));
        int capturedLength = i32(20);
        if (capturedLength < 0 || capturedLength > length - 32) {
            throw damaged("a packet is longer than its block");
        }
        timestampNs = source.timestampNs((long) i32(12) << 32 | Integer.toUnsignedLong(i32(16)));
        frame.set(source.linkType(), timestampNs, window.position() + 28, capturedLength, i32(24));
        window.advance(length);
    }

    private void readSimplePacket(Frame frame) throws IOException {
        int length = loadBlock(16);
        PcapngInterface source = interfaceAt(0);
        int capturedLength = Math.clamp(i32(8), 0, Math.min(length - 16, source.snapLength()));
        frame.set(source.linkType(), timestampNs, window.position() + 12, capturedLength, i32(8));
        window.advance(length);
    }

    private void readSectionHeader() throws IOException {
        int magic = window.buffer().getInt(window.position() + 8);
        if (magic != BYTE_ORDER_MAGIC && magic != Integer.reverseBytes(BYTE_ORDER_MAGIC)) {
            throw damaged("a section has no byte-order mark");
        }
        swapped(magic != BYTE_ORDER_MAGIC);
        int length = loadBlock(28);
        if (u16(12) != 1) {
            throw damaged("a section has the unknown version " + u16(12));
        }
        interfaces.clear();
        window.advance(length);
    }

    private void readInterface() throws IOException {
        int length = loadBlock(20);
        if (interfaces.size() == MAX_INTERFACES) {
            throw damaged("a section has more than " + MAX_INTERFACES + " interfaces");
        }
        int resolution = PcapngInterface.MICROSECONDS;
        long offsetSeconds = 0;
        int end = length - TRAILER_BYTES;
        for (int option = 16; option + 4 <= end && u16(option) != OPTION_END; ) {
            int valueLength = u16(option + 2);
            if (option + 4 + valueLength > end) {
                throw damaged("an option is longer than its block");
            }
            if (u16(option) == OPTION_TIME_RESOLUTION && valueLength == 1) {
                resolution = window.buffer().getByte(window.position() + option + 4) & 0xFF;
            } else if (u16(option) == OPTION_TIME_OFFSET && valueLength == Long.BYTES) {
                offsetSeconds = i64(option + 4);
            }
            option += 4 + ((valueLength + 3) & ~3);
        }
        interfaces.add(PcapngInterface.of(u16(8), i32(12), resolution, offsetSeconds));
        window.advance(length);
    }

    /** Streams past the block, so that one of any size needs no memory. */
    private void skipBlock() throws IOException {
        int length = blockLength(MIN_BLOCK_BYTES);
        if (length <= InputWindow.MAX_RECORD_BYTES) {
            window.advance(loadBlock(MIN_BLOCK_BYTES));
            return;
        }
        // So large a block is far more often damage than a cut file, and is reported where it began.
        CaptureException damage = damaged("a block claims " + length + " bytes");
        if (!window.skip(length - TRAILER_BYTES) || !window.require(TRAILER_BYTES) || i32(0) != length) {
            throw damage;
        }
        window.advance(TRAILER_BYTES);
    }

    /**
     * Makes the whole block readable and returns its length.
     *
     * @throws EOFException if the input ends inside it
     */
    private int loadBlock(int leastLength) throws IOException {
        int length = blockLength(leastLength);
        if (length > InputWindow.MAX_RECORD_BYTES) {
            throw damaged("a block claims " + length + " bytes");
        }
        if (!window.require(length)) {
            throw endsWithWholeBlock() ? damaged("a block claims " + length + " bytes") : new EOFException();
        }
        if (i32(length - TRAILER_BYTES) != length) {
            throw damaged("a block's two lengths differ");
        }
        return length;
    }

    /** If so, the input was not cut, and the length that runs past its end is wrong. */
    private boolean endsWithWholeBlock() {
        int remaining = window.remaining();
        int last = i32(remaining - TRAILER_BYTES);
        return last >= MIN_BLOCK_BYTES && last <= remaining && i32(remaining - last + 4) == last;
    }

    private int blockLength(int leastLength) throws CaptureException {
        int length = i32(4);
        if (length < leastLength || (length & 3) != 0) {
            throw damaged("a block claims " + Integer.toUnsignedString(length) + " bytes");
        }
        return length;
    }

    private PcapngInterface interfaceAt(int index) throws CaptureException {
        if (index < 0 || index >= interfaces.size()) {
            throw damaged("a packet names the undeclared interface " + Integer.toUnsignedString(index));
        }
        return interfaces.get(index);
    }
}
