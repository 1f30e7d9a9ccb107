package io.flowtell.internal.labels;

import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.encoder.Flow;
import java.nio.ByteBuffer;

/** An IP address in the halves that {@link Packet} and {@link Flow} give. */
record Address(boolean ipv6, long high, long low) {
    static Address source(Packet packet) {
        return new Address(packet.isIpv6(), packet.sourceHigh(), packet.sourceLow());
    }

    static Address destination(Packet packet) {
        return new Address(packet.isIpv6(), packet.destinationHigh(), packet.destinationLow());
    }

    static Address of(Flow flow, int side) {
        return new Address(flow.isIpv6(), flow.addressHigh(side), flow.addressLow(side));
    }

    /** From 4 or 16 bytes in network order. */
    static Address of(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return bytes.length == Integer.BYTES
                ? new Address(false, 0, Integer.toUnsignedLong(in.getInt()))
                : new Address(true, in.getLong(), in.getLong());
    }

    int bits() {
        return ipv6 ? 2 * Long.SIZE : Integer.SIZE;
    }

    /** With all but so many leading bits cleared. */
    Address prefix(int length) {
        int cleared = bits() - length;
        return new Address(ipv6, clearLow(high, cleared - Long.SIZE), clearLow(low, cleared));
    }

    private static long clearLow(long value, int bits) {
        return bits >= Long.SIZE ? 0 : value & -1L << Math.max(bits, 0);
    }
}
