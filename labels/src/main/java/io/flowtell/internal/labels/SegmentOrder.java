package io.flowtell.internal.labels;

/** Notices TCP segments that overtake others. Streams share a fixed table, and a newer one takes an older one's place. */
final class SegmentOrder {
    private static final int SLOTS = 1 << 18;

    /** A tag of the stream in the high half, and its next sequence number in the low. */
    private final long[] slots = new long[SLOTS];

    /** Notes a segment, and says whether a message might begin in bytes before it that are yet to come. */
    boolean isEarly(Tuple tuple, int sequence, int length, boolean opens) {
        long digest = tuple.digest(0);
        int slot = (int) digest & (SLOTS - 1);
        long tag = digest >>> Integer.SIZE;
        boolean known = slots[slot] >>> Integer.SIZE == tag;
        int gap = sequence - (int) slots[slot];
        // An empty segment may itself have overtaken the data.
        if (opens || !known || (length > 0 && gap + length > 0)) {
            slots[slot] = tag << Integer.SIZE | Integer.toUnsignedLong(sequence + length);
        }
        return !opens && (known ? gap > 0 && gap < NameLimits.MESSAGE_BYTES : tuple.seemsFromClient());
    }
}
