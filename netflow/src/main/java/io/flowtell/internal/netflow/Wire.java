package io.flowtell.internal.netflow;

import static java.nio.ByteOrder.BIG_ENDIAN;

import org.agrona.concurrent.UnsafeBuffer;

/** The numbers of the protocols (RFC 3954, 7011 and 5103), and reading in network byte order. */
final class Wire {
    static final int V5 = 5;
    static final int V9 = 9;
    static final int IPFIX = 10;

    static final int IPFIX_HEADER_BYTES = 16;
    static final int IPFIX_TEMPLATE_SET = 2;
    static final int SET_HEADER_BYTES = 4;
    static final int FIRST_DATA_SET = 256;

    /** As a field's length: each record gives its own. */
    static final int VARIABLE = 0xFFFF;

    /** In an IPFIX field's number: an enterprise's number follows. */
    static final int ENTERPRISE_BIT = 0x8000;

    static final int REVERSE_ENTERPRISE = 29_305;

    /** Our own mark on the number of an element of that enterprise. */
    static final int REVERSE = 1 << 16;

    // Values of biflowDirection.
    static final int SOURCE_INITIATED = 1;
    static final int DESTINATION_INITIATED = 2;

    static final int MAX_DATAGRAM_BYTES = 1 << 16;

    private Wire() {}

    static int u8(UnsafeBuffer bytes, int index) {
        return bytes.getByte(index) & 0xFF;
    }

    static int u16(UnsafeBuffer bytes, int index) {
        return bytes.getChar(index, BIG_ENDIAN);
    }

    static int i32(UnsafeBuffer bytes, int index) {
        return bytes.getInt(index, BIG_ENDIAN);
    }

    static long i64(UnsafeBuffer bytes, int index) {
        return bytes.getLong(index, BIG_ENDIAN);
    }

    static boolean isPadding(UnsafeBuffer bytes, int start, int end) {
        for (int i = start; i < end; i++) {
            if (bytes.getByte(i) != 0) {
                return false;
            }
        }
        return true;
    }
}
