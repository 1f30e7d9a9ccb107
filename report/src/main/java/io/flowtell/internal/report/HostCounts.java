package io.flowtell.internal.report;

import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Bytes and flows for each pair of a host and a label, exact for up to {@link #CAPACITY} pairs. Beyond that it forgets the
 * lighter half whenever it is full, as in Misra and Gries's method. A pair that comes back is ranked as if it had had as
 * many bytes as any that was forgotten, so a heavy one cannot be lost. It never allocates. For one thread.
 */
final class HostCounts {
    static final int CAPACITY = 1 << 14;

    /** The address is held as an {@link Endpoint} holds it. */
    record Count(long high, long low, int label, long bytes, long flows) {}

    private static final int HIGH = 0;
    private static final int LOW = 1;
    private static final int LABEL = 2;
    private static final int BYTES = 3;
    private static final int FLOWS = 4;
    /** The shortfall when the pair was taken in. */
    private static final int CREDIT = 5;

    private static final int FIELDS = 6;
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    private final long[] entries = new long[CAPACITY * FIELDS];

    /** Open-addressed: an entry's number plus one, or 0. */
    private final char[] index = new char[2 * CAPACITY];

    private final int[] byMagnitude = new int[Long.SIZE + 1];

    /** Random, since senders choose their addresses. No count depends on it. */
    private final long seed = ThreadLocalRandom.current().nextLong();

    private int size;
    private long shortfall;

    void add(long high, long low, int label, long bytes, int flows) {
        int slot = slotOf(high, low, label);
        if (index[slot] == 0) {
            if (size == CAPACITY) {
                forgetLighterHalf();
                slot = slotOf(high, low, label);
            }
            int at = size * FIELDS;
            entries[at + HIGH] = high;
            entries[at + LOW] = low;
            entries[at + LABEL] = label;
            entries[at + BYTES] = 0;
            entries[at + FLOWS] = 0;
            entries[at + CREDIT] = shortfall;
            index[slot] = (char) ++size;
        }
        int at = (index[slot] - 1) * FIELDS;
        entries[at + BYTES] += bytes;
        entries[at + FLOWS] += flows;
    }

    /** The most bytes that any pair's count lacks; 0 while all are exact. */
    long shortfall() {
        return shortfall;
    }

    Stream<Count> counts() {
        return IntStream.range(0, size)
                .map(entry -> entry * FIELDS)
                .mapToObj(at -> new Count(
                        entries[at + HIGH],
                        entries[at + LOW],
                        (int) entries[at + LABEL],
                        entries[at + BYTES],
                        entries[at + FLOWS]));
    }

    /** Finds the median only to a power of two, which takes one pass and no sorting. */
    private void forgetLighterHalf() {
        Arrays.fill(byMagnitude, 0);
        for (int at = 0; at < entries.length; at += FIELDS) {
            byMagnitude[magnitude(at)]++;
        }
        int limit = 0;
        for (int lighter = byMagnitude[0]; lighter < CAPACITY / 2; lighter += byMagnitude[limit]) {
            limit++;
        }
        Arrays.fill(index, (char) 0);
        size = 0;
        long heaviestForgotten = shortfall;
        for (int at = 0; at < entries.length; at += FIELDS) {
            if (magnitude(at) <= limit) {
                heaviestForgotten = Math.max(heaviestForgotten, weight(at));
            } else {
                int slot = slotOf(entries[at + HIGH], entries[at + LOW], entries[at + LABEL]);
                System.arraycopy(entries, at, entries, size * FIELDS, FIELDS);
                index[slot] = (char) ++size;
            }
        }
        shortfall = heaviestForgotten;
    }

    /** The most bytes that the pair can have had. */
    private long weight(int at) {
        return entries[at + BYTES] + entries[at + CREDIT];
    }

    private int magnitude(int at) {
        return Long.SIZE - Long.numberOfLeadingZeros(weight(at) - shortfall);
    }

    /** The pair's slot, or the empty one that it would take. */
    private int slotOf(long high, long low, long label) {
        for (int slot = (int) mix(mix(mix(seed ^ high) ^ low) ^ label); ; slot++) {
            slot &= index.length - 1;
            int at = (index[slot] - 1) * FIELDS;
            if (at < 0 || (entries[at + LOW] == low && entries[at + HIGH] == high && entries[at + LABEL] == label)) {
                return slot;
            }
        }
    }

    private static long mix(long value) {
        return value * MIXER ^ Math.unsignedMultiplyHigh(value, MIXER);
    }
}
