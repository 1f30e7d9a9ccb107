package io.flowtell.ringbuffer;

import static org.agrona.UnsafeApi.getLong;
import static org.agrona.UnsafeApi.putLong;

import io.flowtell.capture.Packet;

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

    /** The side that sent the packet. Free of branches where it counts, since directions alternate unpredictably. */
    static int senderSide(Packet packet) {
        long source = packet.sourceLow();
        long destination = packet.destinationLow();
        if (source == destination) {
            boolean sameHost = packet.sourceHigh() == packet.destinationHigh();
            source = sameHost ? packet.sourcePort() : packet.sourceHigh();
            destination = sameHost ? packet.destinationPort() : packet.destinationHigh();
        }
        long difference = destination - source;
        return (int) ((difference ^ ((destination ^ source) & (difference ^ destination))) >>> 63);
    }

    /** The key's last word. */
    static long tuple(Packet packet, int senderSide) {
        int ports = Integer.rotateLeft(packet.destinationPort() << 16 | packet.sourcePort(), senderSide * 16);
        return Integer.toUnsignedLong(ports)
                | (long) packet.protocol() << PROTOCOL_SHIFT
                | (packet.isIpv6() ? IPV6 : 0)
                | ((long) packet.segment() << 32 & SEGMENT);
    }

    static void write(long key, Packet packet, int senderSide, long tuple) {
        long sender = key + (long) senderSide * ADDRESS_BYTES;
        long receiver = key + (long) (senderSide ^ 1) * ADDRESS_BYTES;
        putLong(sender, packet.sourceHigh());
        putLong(sender + Long.BYTES, packet.sourceLow());
        putLong(receiver, packet.destinationHigh());
        putLong(receiver + Long.BYTES, packet.destinationLow());
        putLong(key + TUPLE, tuple);
    }
}
