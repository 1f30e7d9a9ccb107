package io.flowtell.internal.ringbuffer;

import static org.agrona.UnsafeApi.getLong;
import static org.agrona.UnsafeApi.putLong;

import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.capture.Packet;

/**
 * A flow's identity, the same for both directions, at an off-heap address. Its endpoints are ordered by value and
 * called side 0 and side 1. Five longs in native byte order:
 *
 * <pre>
 *  0 address of side 0, high half    8 low half
 * 16 address of side 1, high half   24 low half
 * 32 bits 0-15 port of side 0, 16-31 port of side 1, 32-39 protocol, 40 IPv6, 41-63 {@link Packet#segment}
 * </pre>
 */
public final class FlowKey {
    public static final int BYTES = 40;

    private static final int ADDRESS_BYTES = 16;
    private static final int TUPLE = 32;
    private static final int PROTOCOL_SHIFT = 32;
    private static final long IPV6 = 1L << 40;

    private static final long SEGMENT = -1L << 41;

    private FlowKey() {}

    public static long addressHigh(long key, int side) {
        return getLong(key + (long) side * ADDRESS_BYTES);
    }

    public static long addressLow(long key, int side) {
        return getLong(key + (long) side * ADDRESS_BYTES + Long.BYTES);
    }

    public static int port(long key, int side) {
        return (int) (getLong(key + TUPLE) >>> (side * 16)) & 0xFFFF;
    }

    public static int protocol(long key) {
        return (int) (getLong(key + TUPLE) >>> PROTOCOL_SHIFT) & 0xFF;
    }

    public static boolean isIpv6(long key) {
        return (getLong(key + TUPLE) & IPV6) != 0;
    }

    public static int segment(long key) {
        return (int) ((getLong(key + TUPLE) & SEGMENT) >>> 32);
    }

    /** What {@link #segment(long)} gives for this packet's flow. */
    public static int segment(Packet packet) {
        return packet.segment() & (int) (SEGMENT >>> 32);
    }

    public static boolean equal(long key, long other) {
        return ((getLong(key) ^ getLong(other))
                        | (getLong(key + 8) ^ getLong(other + 8))
                        | (getLong(key + 16) ^ getLong(other + 16))
                        | (getLong(key + 24) ^ getLong(other + 24))
                        | (getLong(key + TUPLE) ^ getLong(other + TUPLE)))
                == 0;
    }

    public static void copy(long from, long to) {
        putLong(to, getLong(from));
        putLong(to + 8, getLong(from + 8));
        putLong(to + 16, getLong(from + 16));
        putLong(to + 24, getLong(from + 24));
        putLong(to + TUPLE, getLong(from + TUPLE));
    }

    /** Writes the record's key, and returns the side of its source. */
    public static int describe(long key, FlowRecord record) {
        int senderSide = senderSide(record);
        write(key, record, senderSide, tuple(record, senderSide));
        return senderSide;
    }

    /** The side that sent the packet. */
    static int senderSide(Packet packet) {
        return packet.sourceLow() != packet.destinationLow()
                ? side(packet.sourceLow(), packet.destinationLow())
                : side(packet.sourceHigh(), packet.destinationHigh(), packet.sourcePort(), packet.destinationPort());
    }

    static int senderSide(FlowRecord record) {
        return record.sourceLow != record.destinationLow
                ? side(record.sourceLow, record.destinationLow)
                : side(record.sourceHigh, record.destinationHigh, record.sourcePort, record.destinationPort);
    }

    /** The key's last word. */
    static long tuple(Packet packet, int senderSide) {
        return ports(packet.sourcePort(), packet.destinationPort(), senderSide)
                | kind(packet.protocol(), packet.isIpv6(), packet.segment());
    }

    /** The exporter is the segment, of which only the high bits are kept. */
    static long tuple(FlowRecord record, int senderSide) {
        return ports(record.sourcePort, record.destinationPort, senderSide)
                | kind(record.protocol, record.ipv6, record.exporter * 0x9E3779B9);
    }

    static void write(long key, Packet packet, int senderSide, long tuple) {
        putAddress(key, senderSide, packet.sourceHigh(), packet.sourceLow());
        putAddress(key, senderSide ^ 1, packet.destinationHigh(), packet.destinationLow());
        putLong(key + TUPLE, tuple);
    }

    static void write(long key, FlowRecord record, int senderSide, long tuple) {
        putAddress(key, senderSide, record.sourceHigh, record.sourceLow);
        putAddress(key, senderSide ^ 1, record.destinationHigh, record.destinationLow);
        putLong(key + TUPLE, tuple);
    }

    private static int side(long sourceHigh, long destinationHigh, int sourcePort, int destinationPort) {
        return sourceHigh == destinationHigh ? side(sourcePort, destinationPort) : side(sourceHigh, destinationHigh);
    }

    /** Free of branches, since directions alternate unpredictably. */
    private static int side(long source, long destination) {
        long difference = destination - source;
        return (int) ((difference ^ ((destination ^ source) & (difference ^ destination))) >>> 63);
    }

    private static long ports(int source, int destination, int senderSide) {
        return Integer.toUnsignedLong(Integer.rotateLeft(destination << 16 | source, senderSide * 16));
    }

    private static long kind(int protocol, boolean ipv6, int segment) {
        return (long) protocol << PROTOCOL_SHIFT | (ipv6 ? IPV6 : 0) | ((long) segment << 32 & SEGMENT);
    }

    private static void putAddress(long key, int side, long high, long low) {
        putLong(key + (long) side * ADDRESS_BYTES, high);
        putLong(key + (long) side * ADDRESS_BYTES + Long.BYTES, low);
    }
}
