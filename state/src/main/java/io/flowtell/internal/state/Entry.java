package io.flowtell.internal.state;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowRules;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * One flow's key and value, as the file holds them. Reused, and owned by one thread. Big-endian; side 0 is the endpoint
 * with the lower address, or else the lower port.
 *
 * <pre>
 * key    0 IP version (1)   1 protocol (1)   2 port of side 0 (2)   4 of side 1 (2)   8 address of side 0   24 of side 1
 * value 40 flags (1)   41 label's length (1)   42 classifier's length (1)   44 confidence   48 first timestamp, ns
 *       56 confirmed, ms   64 label   128 classifier   156 CRC-32C of all before
 * </pre>
 */
final class Entry {
    static final int BYTES = 160;
    static final int KEY_BYTES = 40;
    static final int VALUE_BYTES = BYTES - KEY_BYTES;

    /** The part that {@link #describe} fills. */
    static final int DESCRIPTION_BYTES = 56;

    /** An open flow is confirmed once an active timeout. The rest is the time that a restart may take. */
    static final long OPEN_FOR_MS = FlowRules.DEFAULT.activeTimeout().toMillis() * 3;

    private static final int IP_VERSION = 0;
    private static final int PROTOCOL = 1;
    private static final int PORTS = 2;
    private static final int ADDRESSES = 8;
    private static final int FLAGS = 40;
    private static final int LABEL_LENGTH = 41;
    private static final int CLASSIFIER_LENGTH = 42;
    private static final int CONFIDENCE = 44;
    private static final int FIRST_TIMESTAMP = 48;
    private static final int CONFIRMED = 56;
    private static final int LABEL = 64;
    private static final int CLASSIFIER = 128;
    private static final int CHECKSUM = 156;

    private static final int CLIENT_IS_SIDE_1 = 1;
    private static final int OPEN = 1 << 1;
    private static final int LABEL_CUT = 1 << 2;

    final byte[] bytes = new byte[BYTES];

    private final UnsafeBuffer buffer = new UnsafeBuffer(bytes);
    private final CRC32C crc = new CRC32C();

    /** Sets the key and the numbers of the value, without allocating. */
    void describe(Flow flow, boolean open) {
        int order = Long.compareUnsigned(flow.addressHigh(0), flow.addressHigh(1));
        order = order != 0 ? order : Long.compareUnsigned(flow.addressLow(0), flow.addressLow(1));
        order = order != 0 ? order : flow.port(0) - flow.port(1);
        int lower = order > 0 ? 1 : 0;
        bytes[IP_VERSION] = (byte) (flow.isIpv6() ? 6 : 4);
        bytes[PROTOCOL] = (byte) flow.protocol();
        for (int side = 0; side < 2; side++) {
            long low = flow.addressLow(side ^ lower);
            buffer.putShort(PORTS + side * Short.BYTES, (short) flow.port(side ^ lower), BIG_ENDIAN);
            buffer.putLong(address(side), flow.addressHigh(side ^ lower), BIG_ENDIAN);
            buffer.putLong(address(side) + Long.BYTES, flow.isIpv6() ? low : Endpoint.mapped((int) low), BIG_ENDIAN);
        }
        bytes[FLAGS] = (byte) ((flow.client() == lower ? 0 : CLIENT_IS_SIDE_1) | (open ? OPEN : 0));
        buffer.putFloat(CONFIDENCE, flow.confidence(), BIG_ENDIAN);
        buffer.putLong(FIRST_TIMESTAMP, flow.firstTimestampNs(), BIG_ENDIAN);
    }

    /** Sets the rest of the value, but for its checksum. The names are UTF-8. */
    void complete(byte[] label, byte[] classifier, long confirmedMs) {
        buffer.putLong(CONFIRMED, confirmedMs, BIG_ENDIAN);
        bytes[LABEL_LENGTH] = putText(label, LABEL, CLASSIFIER);
        bytes[CLASSIFIER_LENGTH] = putText(classifier, CLASSIFIER, CHECKSUM);
        if (bytes[LABEL_LENGTH] < label.length) {
            bytes[FLAGS] |= LABEL_CUT;
        }
    }

    /** Takes what only the start of a flow shows: its client and its first timestamp. */
    void continueFrom(Entry earlier) {
        bytes[FLAGS] = (byte) ((bytes[FLAGS] & ~CLIENT_IS_SIDE_1) | earlier.client());
        buffer.putLong(FIRST_TIMESTAMP, earlier.firstTimestampNs(), BIG_ENDIAN);
    }

    void seal() {
        buffer.putInt(CHECKSUM, checksum(), BIG_ENDIAN);
    }

    /** False for one that was read, or whose writer died, while it was being written. */
    boolean isIntact() {
        return buffer.getInt(CHECKSUM, BIG_ENDIAN) == checksum()
                && Byte.toUnsignedInt(bytes[LABEL_LENGTH]) <= CLASSIFIER - LABEL
                && Byte.toUnsignedInt(bytes[CLASSIFIER_LENGTH]) <= CHECKSUM - CLASSIFIER;
    }

    long keyWord(int index) {
        return buffer.getLong(index * Long.BYTES);
    }

    boolean isIpv6() {
        return bytes[IP_VERSION] == 6;
    }

    int protocol() {
        return Byte.toUnsignedInt(bytes[PROTOCOL]);
    }

    Endpoint endpoint(int side) {
        return new Endpoint(
                buffer.getLong(address(side), BIG_ENDIAN),
                buffer.getLong(address(side) + Long.BYTES, BIG_ENDIAN),
                buffer.getChar(PORTS + side * Short.BYTES, BIG_ENDIAN));
    }

    int client() {
        return bytes[FLAGS] & CLIENT_IS_SIDE_1;
    }

    boolean isOpenAt(long nowMs) {
        return (bytes[FLAGS] & OPEN) != 0 && nowMs - confirmedMs() < OPEN_FOR_MS;
    }

    boolean isLabelCut() {
        return (bytes[FLAGS] & LABEL_CUT) != 0;
    }

    float confidence() {
        return buffer.getFloat(CONFIDENCE, BIG_ENDIAN);
    }

    long firstTimestampNs() {
        return buffer.getLong(FIRST_TIMESTAMP, BIG_ENDIAN);
    }

    long confirmedMs() {
        return buffer.getLong(CONFIRMED, BIG_ENDIAN);
    }

    String label() {
        return new String(bytes, LABEL, bytes[LABEL_LENGTH], UTF_8);
    }

    String classifier() {
        return new String(bytes, CLASSIFIER, bytes[CLASSIFIER_LENGTH], UTF_8);
    }

    /** Returns the length kept, which ends at a whole character. */
    private byte putText(byte[] text, int start, int end) {
        int length = Math.min(text.length, end - start);
        while (length < text.length && (text[length] & 0xC0) == 0x80) {
            length--;
        }
        System.arraycopy(text, 0, bytes, start, length);
        Arrays.fill(bytes, start + length, end, (byte) 0);
        return (byte) length;
    }

    private int checksum() {
        crc.reset();
        crc.update(bytes, 0, CHECKSUM);
        return (int) crc.getValue();
    }

    private static int address(int side) {
        return ADDRESSES + side * 2 * Long.BYTES;
    }
}
