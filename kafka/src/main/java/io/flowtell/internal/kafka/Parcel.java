package io.flowtell.internal.kafka;

import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.capture.FlowRecord.Role;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One direction of a flow, or a whole flow, on its way through topics and stores. Big-endian:
 *
 * <pre>
 * time (8)   marks (1)   exporter (4)   protocol (1)   two ports (4)   two addresses (8 or 32)
 * for each direction: role (1)   TCP flags (1)   arrival, start, duration, packets, bytes (8 each)
 * </pre>
 *
 * @param timeMs of the latest message that it came from, as the timestamps of its source partition have it
 * @param second the other direction
 * @param whole whether no further record belongs to it
 */
record Parcel(long timeMs, FlowRecord first, @Nullable FlowRecord second, boolean whole) {
    static final int LEAST_BYTES = 68;
    static final int MOST_BYTES = 134;

    private static final int IPV6 = 1;
    private static final int BOTH = 2;
    private static final int WHOLE = 4;

    /** By their numbers here. */
    private static final List<Role> ROLES = List.of(Role.UNKNOWN, Role.CLIENT, Role.SERVER);

    /** @param earliestMs its time is no less */
    static Parcel read(ByteBuffer in, long earliestMs) {
        long timeMs = Math.max(in.getLong(), earliestMs);
        int marks = in.get();
        int endpoints = in.position();
        FlowRecord first = readEndpoints(in, (marks & IPV6) != 0);
        FlowRecord second = null;
        if ((marks & BOTH) != 0) {
            second = readEndpoints(in.position(endpoints), first.ipv6);
            second.turnAround();
        }
        readDirection(in, first);
        if (second != null) {
            readDirection(in, second);
        }
        return new Parcel(timeMs, first, second, (marks & WHOLE) != 0);
    }

    static Parcel of(byte[] bytes) {
        return read(ByteBuffer.wrap(bytes), 0);
    }

    byte[] toBytes() {
        ByteBuffer out = ByteBuffer.allocate(MOST_BYTES);
        write(out);
        return Arrays.copyOf(out.array(), out.position());
    }

    void write(ByteBuffer out) {
        out.putLong(timeMs).put((byte) ((first.ipv6 ? IPV6 : 0) | (second == null ? 0 : BOTH) | (whole ? WHOLE : 0)));
        out.putInt(first.exporter)
                .put((byte) first.protocol)
                .putChar((char) first.sourcePort)
                .putChar((char) first.destinationPort);
        if (first.ipv6) {
            out.putLong(first.sourceHigh)
                    .putLong(first.sourceLow)
                    .putLong(first.destinationHigh)
                    .putLong(first.destinationLow);
        } else {
            out.putInt((int) first.sourceLow).putInt((int) first.destinationLow);
        }
        writeDirection(out, first);
        if (second != null) {
            writeDirection(out, second);
        }
    }

    /** The same for both directions. */
    long hostPair() {
        return Digests.of(first.sourceHigh, first.sourceLow) + Digests.of(first.destinationHigh, first.destinationLow);
    }

    private static FlowRecord readEndpoints(ByteBuffer in, boolean ipv6) {
        FlowRecord record = new FlowRecord();
        record.ipv6 = ipv6;
        record.exporter = in.getInt();
        record.protocol = Byte.toUnsignedInt(in.get());
        record.sourcePort = in.getChar();
        record.destinationPort = in.getChar();
        record.sourceHigh = ipv6 ? in.getLong() : 0;
        record.sourceLow = ipv6 ? in.getLong() : Integer.toUnsignedLong(in.getInt());
        record.destinationHigh = ipv6 ? in.getLong() : 0;
        record.destinationLow = ipv6 ? in.getLong() : Integer.toUnsignedLong(in.getInt());
        return record;
    }

    private static void readDirection(ByteBuffer in, FlowRecord record) {
        record.role = ROLES.get(in.get());
        record.tcpFlags = Byte.toUnsignedInt(in.get());
        record.arrivalNs = in.getLong();
        record.startNs = in.getLong();
        record.durationNs = in.getLong();
        record.packets = in.getLong();
        record.bytes = in.getLong();
    }

    private static void writeDirection(ByteBuffer out, FlowRecord record) {
        out.put((byte) ROLES.indexOf(record.role)).put((byte) record.tcpFlags);
        out.putLong(record.arrivalNs)
                .putLong(record.startNs)
                .putLong(record.durationNs)
                .putLong(record.packets)
                .putLong(record.bytes);
    }
}
