package io.flowtell.internal.capture;

import static java.nio.ByteOrder.BIG_ENDIAN;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Lays requests to netfilter end to end, for one system call. It allocates nothing, and belongs to one thread. Headers are
 * in native byte order; the resource and all values are big-endian.
 *
 * <pre>
 * message    0 length   4 type (2)   6 flags (2)   8 sequence   12 port   16 family (1)   17 version (1)   18 resource (2)
 * attribute  0 length (2)   2 type (2)   4 value, padded to 4 bytes
 * </pre>
 */
public final class NetlinkWriter {
    static final int TYPE = 4;
    static final int SEQUENCE = 8;
    static final int HEADER_BYTES = 20;
    static final int ATTRIBUTE_TYPE = 2;
    static final int ATTRIBUTE_HEADER_BYTES = 4;
    static final int ALIGNMENT = 4;

    private static final int FLAGS = 6;
    private static final int FAMILY = 16;
    private static final int RESOURCE = 18;
    private static final short NLM_F_REQUEST = 1;
    private static final short NLM_F_ACK = 4;
    private static final int NLA_F_NESTED = 0x8000;

    private final MemorySegment memory;
    private final UnsafeBuffer buffer;
    private int message;
    private int length;

    public NetlinkWriter(int capacityBytes) {
        ByteBuffer bytes = ByteBuffer.allocateDirect(capacityBytes);
        memory = MemorySegment.ofBuffer(bytes);
        buffer = new UnsafeBuffer(bytes);
    }

    /**
     * Starts another message. The kernel answers it only if it fails.
     *
     * @param type the subsystem in the upper byte, and its message in the lower
     * @param sequence comes back in the answer
     */
    public NetlinkWriter begin(int type, int sequence, int family, int resource) {
        message = length;
        append(HEADER_BYTES);
        buffer.putShort(message + TYPE, (short) type);
        buffer.putShort(message + FLAGS, NLM_F_REQUEST);
        buffer.putInt(message + SEQUENCE, sequence);
        buffer.putByte(message + FAMILY, (byte) family);
        buffer.putShort(message + RESOURCE, (short) resource, BIG_ENDIAN);
        return this;
    }

    /** An attribute whose value is the lowest bytes of a number, at most 8. */
    public NetlinkWriter put(int type, int bytes, long value) {
        int at = attribute(type, bytes);
        for (int i = 0; i < bytes; i++) {
            buffer.putByte(at + i, (byte) (value >>> (Byte.SIZE * (bytes - 1 - i))));
        }
        return this;
    }

    public NetlinkWriter put128(int type, long high, long low) {
        int at = attribute(type, 2 * Long.BYTES);
        buffer.putLong(at, high, BIG_ENDIAN);
        buffer.putLong(at + Long.BYTES, low, BIG_ENDIAN);
        return this;
    }

    /** Starts an attribute that holds those up to {@link #endNest}, which takes the result. */
    public int beginNest(int type) {
        return attribute(type | NLA_F_NESTED, 0) - ATTRIBUTE_HEADER_BYTES;
    }

    public void endNest(int nest) {
        buffer.putShort(nest, (short) (length - nest));
    }

    /** Has the latest message answered even if it works. */
    void askForAnswer() {
        buffer.putShort(message + FLAGS, (short) (NLM_F_REQUEST | NLM_F_ACK));
    }

    MemorySegment memory() {
        return memory;
    }

    /** Returns how many bytes were written, and starts afresh. */
    int finish() {
        int written = length;
        length = 0;
        return written;
    }

    /** Returns where the value goes. */
    private int attribute(int type, int valueBytes) {
        int at = append(BitUtil.align(ATTRIBUTE_HEADER_BYTES + valueBytes, ALIGNMENT));
        buffer.putShort(at, (short) (ATTRIBUTE_HEADER_BYTES + valueBytes));
        buffer.putShort(at + ATTRIBUTE_TYPE, (short) type);
        return at + ATTRIBUTE_HEADER_BYTES;
    }

    private int append(int bytes) {
        int at = length;
        for (; length < at + bytes; length += ALIGNMENT) {
            buffer.putInt(length, 0);
        }
        buffer.putInt(message, length - message);
        return at;
    }
}
