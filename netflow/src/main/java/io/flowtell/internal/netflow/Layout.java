package io.flowtell.internal.netflow;

import org.agrona.collections.IntArrayList;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Where a template's elements lie in its records, and a cursor on one record. A number of any length is read as the eight bytes
 * that end where it does, under a mask, so eight bytes must precede the first record.
 */
final class Layout {
    private static final int ELEMENTS = Element.values().length;
    private static final int LONG_FORM = 255;

    /** From the record's start. Fields of variable length move those behind them, so {@link #moveTo} rewrites these. */
    private final int[] ends = new int[ELEMENTS];

    private final long[] masks = new long[ELEMENTS];

    /** The fixed bytes before each field of variable length. */
    private final IntArrayList runs = new IntArrayList();

    /** For each element behind such a field: how many precede it, its ordinal, and its end within its run. */
    private final IntArrayList moving = new IntArrayList();

    private int lastRun;
    private int leastBytes;
    private UnsafeBuffer bytes = new UnsafeBuffer();
    private int record;

    /** Appends a field. Of an element that comes twice, the first counts. */
    Layout add(Element element, int length) {
        if (length == Wire.VARIABLE) {
            runs.addInt(lastRun);
            lastRun = 0;
            leastBytes++;
            return this;
        }
        lastRun += length;
        leastBytes += length;
        if (element != Element.NONE && !has(element)) {
            ends[element.ordinal()] = lastRun;
            masks[element.ordinal()] = length >= Long.BYTES ? -1 : (1L << (length * Byte.SIZE)) - 1;
            if (!runs.isEmpty()) {
                moving.addInt(runs.size());
                moving.addInt(element.ordinal());
                moving.addInt(lastRun);
            }
        }
        return this;
    }

    /** Of the shortest record. */
    int leastBytes() {
        return leastBytes;
    }

    int variableFields() {
        return runs.size();
    }

    boolean has(Element element) {
        return masks[element.ordinal()] != 0;
    }

    /** The first of these that it has, or {@link Element#NONE}. */
    Element first(Element... choices) {
        for (Element choice : choices) {
            if (has(choice)) {
                return choice;
            }
        }
        return Element.NONE;
    }

    void wrap(UnsafeBuffer records) {
        bytes = records;
    }

    /** Returns where the record ends, which is past the limit if it does not fit. */
    int moveTo(int start, int limit) {
        record = start;
        return runs.isEmpty() ? start + lastRun : walk(start, limit);
    }

    /** Unsigned; 0 if the template lacks it. Of an IPv6 address, the lower half. */
    long get(Element element) {
        return Wire.i64(bytes, record + ends[element.ordinal()] - Long.BYTES) & masks[element.ordinal()];
    }

    long upperHalf(Element address) {
        return Wire.i64(bytes, record + ends[address.ordinal()] - 2 * Long.BYTES);
    }

    double real(Element element) {
        long bits = get(element);
        return masks[element.ordinal()] == -1 ? Double.longBitsToDouble(bits) : Float.intBitsToFloat((int) bits);
    }

    private int walk(int start, int limit) {
        int at = start;
        int next = 0;
        for (int run = 0; run < runs.size(); run++) {
            at += runs.getInt(run);
            if (at >= limit) {
                return limit + 1;
            }
            int length = Wire.u8(bytes, at++);
            if (length == LONG_FORM) {
                at += Character.BYTES;
                length = at > limit ? 0 : Wire.u16(bytes, at - Character.BYTES);
            }
            at += length;
            for (; next < moving.size() && moving.getInt(next) == run + 1; next += 3) {
                ends[moving.getInt(next + 1)] = at - start + moving.getInt(next + 2);
            }
        }
        return at + lastRun;
    }
}
