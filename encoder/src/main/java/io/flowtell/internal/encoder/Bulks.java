package io.flowtell.internal.encoder;

import static io.flowtell.internal.encoder.Quotients.perSecond;
import static io.flowtell.internal.encoder.Quotients.ratio;
import static org.agrona.UnsafeApi.getInt;
import static org.agrona.UnsafeApi.getLong;
import static org.agrona.UnsafeApi.putInt;
import static org.agrona.UnsafeApi.putLong;

/**
 * A record's bulks, at an off-heap address: runs of data packets one way, which a pause or data the other way ends. All zeros is
 * none. Times are microseconds.
 *
 * <pre>
 *  0 the current run's packets   4 its side   8 its latest time   16 its bytes and 24 its time that no total has yet
 * 32 for side 0: bulks, 4 packets, 8 bytes, 16 time   56 for side 1
 * </pre>
 */
final class Bulks {
    static final int BYTES = 80;

    private static final int LEAST_PACKETS = 4;
    private static final long LONGEST_GAP_MICROS = 1_000_000;

    private static final int RUN_SIDE = 4;
    private static final int RUN_LATEST = 8;
    private static final int RUN_BYTES = 16;
    private static final int RUN_MICROS = 24;
    private static final int TOTALS = 32;
    private static final int TOTALS_BYTES_PER_SIDE = 24;
    private static final int PACKETS = 4;
    private static final int PAYLOAD = 8;
    private static final int MICROS = 16;

    private Bulks() {}

    static void add(long bulks, int side, int payload, long nowMicros) {
        long gap = nowMicros - getLong(bulks + RUN_LATEST);
        boolean goesOn = getInt(bulks) > 0 && getInt(bulks + RUN_SIDE) == side && gap <= LONGEST_GAP_MICROS;
        int packets = goesOn ? getInt(bulks) + 1 : 1;
        long bytes = goesOn ? getLong(bulks + RUN_BYTES) + payload : payload;
        long micros = goesOn ? getLong(bulks + RUN_MICROS) + gap : 0;
        if (packets >= LEAST_PACKETS) {
            long totals = totals(bulks, side);
            boolean isNew = packets == LEAST_PACKETS;
            putInt(totals, getInt(totals) + (isNew ? 1 : 0));
            putInt(totals + PACKETS, getInt(totals + PACKETS) + (isNew ? LEAST_PACKETS : 1));
            putLong(totals + PAYLOAD, getLong(totals + PAYLOAD) + bytes);
            putLong(totals + MICROS, getLong(totals + MICROS) + micros);
            bytes = 0;
            micros = 0;
        }
        putInt(bulks, packets);
        putInt(bulks + RUN_SIDE, side);
        putLong(bulks + RUN_LATEST, nowMicros);
        putLong(bulks + RUN_BYTES, bytes);
        putLong(bulks + RUN_MICROS, micros);
    }

    static double meanBytes(long bulks, int side) {
        return ratio((double) getLong(totals(bulks, side) + PAYLOAD), getInt(totals(bulks, side)));
    }

    static double meanPackets(long bulks, int side) {
        return ratio(getInt(totals(bulks, side) + PACKETS), getInt(totals(bulks, side)));
    }

    static double bytesPerSecond(long bulks, int side) {
        return perSecond((double) getLong(totals(bulks, side) + PAYLOAD), getLong(totals(bulks, side) + MICROS));
    }

    private static long totals(long bulks, int side) {
        return bulks + TOTALS + (long) side * TOTALS_BYTES_PER_SIDE;
    }
}
