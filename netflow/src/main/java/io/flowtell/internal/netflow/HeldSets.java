package io.flowtell.internal.netflow;

import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.PacketHandler;
import java.util.Arrays;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Sets of records that wait for their template, in a ring that gives up its oldest. It takes memory at its first use. */
final class HeldSets {
    static final int MAX_BYTES = 4 << 20;
    static final int MAX_SETS = 8192;
    static final long MAX_WAIT_NS = 30 * 60_000_000_000L;

    /** See {@link Layout}. */
    private static final int FIRST_BYTE = Long.BYTES;

    private static final class Held {
        final Message message = new Message();

        /** Null once it has been decoded. */
        @Nullable
        Exporter exporter;

        int template;
        int start;
        int end;
        long sinceNs;
    }

    private final UnsafeBuffer bytes = new UnsafeBuffer();
    private final PacketHandler handler;
    private final RecordReader records;
    private Held[] ring = new Held[0];
    private int oldest;
    private int count;
    private int nextByte = FIRST_BYTE;

    HeldSets(RecordReader records, PacketHandler handler) {
        this.records = records;
        this.handler = handler;
    }

    void hold(Exporter exporter, Message message, int template, UnsafeBuffer from, int start, int end, long nowNs) {
        int length = end - start;
        makeRoom(length);
        Held held = at(count++);
        held.message.copy(message);
        held.exporter = exporter;
        held.template = template;
        held.start = nextByte;
        held.end = nextByte + length;
        held.sinceNs = nowNs;
        bytes.putBytes(nextByte, from, start, length);
        nextByte += length;
        exporter.heldSets++;
        handler.onExport(ExportCounter.HELD_SETS, 1);
    }

    /** Decodes the exporter's sets that now have a template: options first, since they bear on the others. */
    void release(Exporter exporter, long nowNs) {
        release(exporter, true, nowNs);
        release(exporter, false, nowNs);
    }

    void giveUp(long heldByNs) {
        while (count > 0 && at(0).sinceNs <= heldByNs) {
            dropOldest();
        }
    }

    private void release(Exporter exporter, boolean options, long nowNs) {
        for (int i = 0; i < count && exporter.heldSets > 0; i++) {
            Held held = at(i);
            if (exporter.equals(held.exporter)) {
                Definitions known = exporter.knownTo(held.message.port);
                Template template = known.template(held.template);
                if (template != null && template.options == options) {
                    records.begin(exporter, known, held.message, nowNs);
                    if (records.read(template, bytes, held.start, held.end) == RecordReader.MALFORMED) {
                        handler.onExport(ExportCounter.MALFORMED_DATAGRAMS, 1);
                    }
                    held.exporter = null;
                    exporter.heldSets--;
                }
            }
        }
    }

    private void makeRoom(int length) {
        if (ring.length == 0) {
            bytes.wrap(new byte[MAX_BYTES]);
            ring = new Held[MAX_SETS];
            Arrays.setAll(ring, _ -> new Held());
        }
        if (nextByte + length > MAX_BYTES) {
            dropAheadUpTo(MAX_BYTES);
            nextByte = FIRST_BYTE;
        }
        dropAheadUpTo(nextByte + length);
        if (count == MAX_SETS) {
            dropOldest();
        }
    }

    private void dropAheadUpTo(int end) {
        while (count > 0 && at(0).start >= nextByte && at(0).start < end) {
            dropOldest();
        }
    }

    private void dropOldest() {
        Held held = at(0);
        if (held.exporter != null) {
            held.exporter.heldSets--;
            held.exporter = null;
            handler.onExport(ExportCounter.UNDECODED_SETS, 1);
        }
        oldest = (oldest + 1) % MAX_SETS;
        count--;
    }

    private Held at(int place) {
        return ring[(oldest + place) % MAX_SETS];
    }
}
