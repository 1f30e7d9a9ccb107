package io.flowtell.internal.capture;

import java.util.Arrays;

/**
 * Gives the fragments of a datagram the flow of its first, without reassembling anything. Fragments that come before the
 * first are held as counts, and join the flow with it. The table has a fixed size and forgets its oldest datagrams; it
 * belongs to one thread.
 */
public final class Fragments {
    /** Linux gives up on a datagram after this long. */
    private static final long LIFETIME_NS = 30_000_000_000L;

    /** More than any real datagram has. */
    private static final int MAX_HELD = 255;

    private static final int SETS = 4096;
    private static final int WAYS = 4;

    // The longs of an entry.
    private static final int DATAGRAM = 0;
    private static final int CLOCK = 1;
    private static final int STATE = 2;
    private static final int SOURCE = 3;
    private static final int DESTINATION = 5;
    private static final int PORTS_AND_SEGMENT = 7;
    private static final int ENTRY_LONGS = 8;

    // The state of a known datagram is KNOWN, these marks and the protocol; that of another, held packets and bytes.
    private static final long KNOWN = Long.MIN_VALUE;
    private static final long IPV6 = 1 << 8;
    private static final long TUNNEL = 1 << 9;

    private long[] entries = new long[0];
    private boolean used;

    /**
     * Completes a packet for which {@link Packet#isFragment} holds.
     *
     * @return false if its flow is not known yet; a later first fragment's {@link Packet#count} may then include it
     */
    public boolean resolve(Packet packet, long clockNs) {
        if (entries.length == 0) {
            entries = new long[SETS * WAYS * ENTRY_LONGS];
        }
        used = true;
        if (packet.laterFragment) {
            if (!recall(packet, find(packet.datagram(), clockNs))) {
                return false;
            }
        } else if (packet.moreFragments) {
            remember(packet, find(packet.datagram(), clockNs), 0);
        }
        if (packet.outerDatagram != 0) {
            remember(packet, find(packet.outerDatagram, clockNs), TUNNEL);
        }
        return true;
    }

    public void clear() {
        if (used) {
            Arrays.fill(entries, 0);
            used = false;
        }
    }

    /** The datagram's entry, which is made if need be. */
    private int find(long datagram, long clockNs) {
        int first = (int) (datagram >>> 32 & (SETS - 1)) * WAYS * ENTRY_LONGS;
        int chosen = first;
        for (int entry = first; entry < first + WAYS * ENTRY_LONGS; entry += ENTRY_LONGS) {
            if (entries[entry + DATAGRAM] == datagram) {
                chosen = entry;
                break;
            }
            if (entries[entry + DATAGRAM] == 0 || entries[entry + CLOCK] - entries[chosen + CLOCK] < 0) {
                chosen = entry;
            }
        }
        if (entries[chosen + DATAGRAM] != datagram || clockNs - entries[chosen + CLOCK] > LIFETIME_NS) {
            entries[chosen + DATAGRAM] = datagram;
            entries[chosen + STATE] = 0;
        }
        entries[chosen + CLOCK] = clockNs;
        return chosen;
    }

    /** A tunnel's later fragments add no bytes to the flow inside: its own IP length has counted them. */
    private void remember(Packet packet, int entry, long tunnel) {
        long state = entries[entry + STATE];
        if ((state & KNOWN) == 0) {
            packet.count += (int) (state >> 32);
            packet.heldBytes += tunnel != 0 ? 0 : (int) state;
        }
        entries[entry + STATE] = KNOWN | tunnel | (packet.ipv6 ? IPV6 : 0) | packet.protocol;
        entries[entry + SOURCE] = packet.sourceHigh;
        entries[entry + SOURCE + 1] = packet.sourceLow;
        entries[entry + DESTINATION] = packet.destinationHigh;
        entries[entry + DESTINATION + 1] = packet.destinationLow;
        entries[entry + PORTS_AND_SEGMENT] =
                (long) packet.segment << 32 | (long) packet.sourcePort << 16 | packet.destinationPort;
    }

    private boolean recall(Packet packet, int entry) {
        long state = entries[entry + STATE];
        if ((state & KNOWN) == 0) {
            if (state >> 32 < MAX_HELD) {
                entries[entry + STATE] += 1L << 32 | Math.min(packet.ipLength, Character.MAX_VALUE);
            }
            return false;
        }
        long portsAndSegment = entries[entry + PORTS_AND_SEGMENT];
        packet.ipv6 = (state & IPV6) != 0;
        packet.protocol = (int) state & 0xFF;
        packet.sourceHigh = entries[entry + SOURCE];
        packet.sourceLow = entries[entry + SOURCE + 1];
        packet.destinationHigh = entries[entry + DESTINATION];
        packet.destinationLow = entries[entry + DESTINATION + 1];
        packet.sourcePort = (int) portsAndSegment >>> 16;
        packet.destinationPort = (int) portsAndSegment & 0xFFFF;
        packet.segment = (int) (portsAndSegment >> 32);
        packet.ipLength = (state & TUNNEL) != 0 ? 0 : packet.ipLength;
        return true;
    }
}
