package io.flowtell.internal.ringbuffer;

import static org.agrona.UnsafeApi.getInt;
import static org.agrona.UnsafeApi.getLong;
import static org.agrona.UnsafeApi.putInt;
import static org.agrona.UnsafeApi.putLong;

import io.flowtell.internal.capture.FlowRecord;

/**
 * A {@link FlowRecord} in the place of a {@link HeaderRecord}, which reads the fields that both have: the key, the timestamp (its
 * start), the clock, the hash, the TCP flags and the marks. One from a server is marked as a reply.
 *
 * <pre>
 * 56 bytes   68 duration, low half   72 packets   84 duration, high half
 * </pre>
 */
public final class ExportedRecord {
    private static final int BYTES = 56;
    private static final int DURATION_LOW = 68;
    private static final int PACKETS = 72;
    private static final int DURATION_HIGH = 84;

    private ExportedRecord() {}

    public static long packets(long record) {
        return getLong(record + PACKETS);
    }

    public static long bytes(long record) {
        return getLong(record + BYTES);
    }

    public static long endNs(long record) {
        long durationNs =
                (long) getInt(record + DURATION_HIGH) << 32 | Integer.toUnsignedLong(getInt(record + DURATION_LOW));
        return HeaderRecord.timestampNs(record) + durationNs;
    }

    /** Whether the exporter said which end the sender is. */
    public static boolean hasRole(long record) {
        return HeaderRecord.has(record, HeaderRecord.ROLE_GIVEN);
    }

    /** Writes a whole record for no ring or table: it has no hash, and its arrival is its clock. */
    public static void describe(long record, FlowRecord exported) {
        write(record, exported, FlowKey.describe(HeaderRecord.key(record), exported), 0, exported.arrivalNs);
    }

    /** Writes all but the key. */
    static void write(long record, FlowRecord exported, int senderSide, int hash, long clockNs) {
        int marks = senderSide
                | HeaderRecord.EXPORTED
                | (exported.role != FlowRecord.Role.UNKNOWN ? HeaderRecord.ROLE_GIVEN : 0)
                | (exported.role == FlowRecord.Role.SERVER ? HeaderRecord.REPLY : 0);
        HeaderRecord.writeShared(record, exported.startNs, clockNs, hash, exported.tcpFlags, marks);
        putLong(record + BYTES, exported.bytes);
        putLong(record + PACKETS, exported.packets);
        putInt(record + DURATION_LOW, (int) exported.durationNs);
        putInt(record + DURATION_HIGH, (int) (exported.durationNs >>> 32));
    }
}
