package io.flowtell.internal.netflow;

import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.PacketHandler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.agrona.DirectBuffer;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Puts the fragments of UDP datagrams together, in any order. With too many at once, it gives up the oldest. */
final class Reassembly {
    static final int MAX_DATAGRAMS = 64;

    /** As Linux waits. */
    private static final long LIFETIME_NS = 30_000_000_000L;

    private static final int UNIT_BYTES = 8;

    /** A datagram from its UDP header on. */
    static final class Datagram {
        final UnsafeBuffer bytes = new UnsafeBuffer(new byte[Wire.MAX_DATAGRAM_BYTES]);

        /** 0 until the last fragment has come. */
        int length;

        private final long[] identity = new long[5];
        private final BitSet units = new BitSet(Wire.MAX_DATAGRAM_BYTES / UNIT_BYTES);
        private boolean open;
        private long sinceNs;
    }

    private final List<Datagram> datagrams = new ArrayList<>();
    private final long[] identity = new long[5];
    private final PacketHandler handler;

    Reassembly(PacketHandler handler) {
        this.handler = handler;
    }

    /** Returns the datagram if this fragment, all of which was captured, completes it. It is valid until the next call. */
    @Nullable
    Datagram add(DirectBuffer frame, Packet packet, long nowNs) {
        int length = packet.ipOffset() + packet.ipLength() - packet.transportOffset();
        int start = packet.fragmentOffset();
        int end = start + length;
        Datagram datagram = find(packet, nowNs);
        if (end > Wire.MAX_DATAGRAM_BYTES) {
            return null;
        }
        datagram.bytes.putBytes(start, frame, packet.transportOffset(), length);
        if (packet.hasMoreFragments()) {
            datagram.units.set(start / UNIT_BYTES, end / UNIT_BYTES);
        } else {
            datagram.units.set(start / UNIT_BYTES, Math.ceilDiv(end, UNIT_BYTES));
            datagram.length = end;
        }
        datagram.open = datagram.length == 0 || datagram.units.nextClearBit(0) * UNIT_BYTES < datagram.length;
        return datagram.open ? null : datagram;
    }

    /** Counts those that still lack a fragment. */
    void finish() {
        datagrams.forEach(this::giveUp);
    }

    private Datagram find(Packet packet, long nowNs) {
        identity[0] = packet.sourceHigh();
        identity[1] = packet.sourceLow();
        identity[2] = packet.destinationHigh();
        identity[3] = packet.destinationLow();
        identity[4] = packet.fragmentId();
        Datagram spare = null;
        for (int i = 0; i < datagrams.size(); i++) {
            Datagram datagram = datagrams.get(i);
            if (nowNs - datagram.sinceNs > LIFETIME_NS) {
                giveUp(datagram);
            }
            if (datagram.open && Arrays.equals(datagram.identity, identity)) {
                return datagram;
            }
            if (spare == null || (spare.open && (!datagram.open || datagram.sinceNs < spare.sinceNs))) {
                spare = datagram;
            }
        }
        if (spare == null || (spare.open && datagrams.size() < MAX_DATAGRAMS)) {
            spare = new Datagram();
            datagrams.add(spare);
        }
        giveUp(spare);
        System.arraycopy(identity, 0, spare.identity, 0, identity.length);
        spare.units.clear();
        spare.length = 0;
        spare.sinceNs = nowNs;
        spare.open = true;
        return spare;
    }

    private void giveUp(Datagram datagram) {
        if (datagram.open) {
            datagram.open = false;
            handler.onExport(ExportCounter.INCOMPLETE_DATAGRAMS, 1);
        }
    }
}
