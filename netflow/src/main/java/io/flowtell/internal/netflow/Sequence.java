package io.flowtell.internal.netflow;

/**
 * Finds losses in one stream's sequence numbers. A gap becomes a loss only when nothing has filled it for a while, so the count
 * never goes down. Numbers wrap at 32 bits.
 */
final class Sequence {
    /** As a count: the message has records that could not be counted. */
    static final int UNKNOWN = -1;

    static final long PATIENCE_NS = 2_000_000_000;

    /** A longer leap is a restart. */
    private static final int MAX_GAP = 1 << 24;

    /** So many messages in a row from the past are a restart too. */
    private static final int MAX_BEHIND = 64;

    private static final int GAPS = 16;
    private static final int MAX_VOTES = 8;

    // A ring of open gaps. Each lies between the numbers of two messages that came.
    private final int[] before = new int[GAPS];
    private final int[] after = new int[GAPS];
    private final int[] missing = new int[GAPS];
    private final long[] sinceNs = new long[GAPS];
    private int nextGap;

    private boolean started;
    private int highest;
    private int highestCount;
    private long highestNs;
    private int behind;
    private long lost;

    /** Above 0 if the exporter counts a message's own records into its number, as softflowd does against RFC 7011. */
    private int inclusiveVotes;

    /** @param count by how much this message advances the sequence */
    void onMessage(int number, int count, long nowNs) {
        int step = number - highest;
        if (started && step < 0 && (fill(number, count) || isStray(nowNs))) {
            return;
        }
        if (started && step == 0) {
            highestCount = count == UNKNOWN || highestCount == UNKNOWN ? UNKNOWN : Math.max(highestCount, count);
            return;
        }
        if (started && step > 0 && step <= MAX_GAP && count != UNKNOWN && highestCount != UNKNOWN) {
            advance(number, count, nowNs);
        }
        started = true;
        highest = number;
        highestCount = count;
        highestNs = nowNs;
        behind = 0;
    }

    /** Returns the losses since the last call, which include every gap that opened by this time. */
    long takeLost(long openedByNs) {
        for (int gap = 0; gap < GAPS; gap++) {
            if (sinceNs[gap] <= openedByNs) {
                lost += missing[gap];
                missing[gap] = 0;
            }
        }
        long taken = lost;
        lost = 0;
        return taken;
    }

    /** The next message is another stream's. */
    void restart() {
        started = false;
        inclusiveVotes = 0;
    }

    private void advance(int number, int count, long nowNs) {
        int step = number - highest;
        int vote = (step == count ? 1 : 0) - (step == highestCount ? 1 : 0);
        inclusiveVotes = Math.clamp((long) inclusiveVotes + vote, -MAX_VOTES, MAX_VOTES);
        int gap = step - (inclusiveVotes > 0 ? count : highestCount);
        if (gap > 0) {
            lost += missing[nextGap];
            before[nextGap] = highest;
            after[nextGap] = number;
            missing[nextGap] = gap;
            sinceNs[nextGap] = nowNs;
            nextGap = (nextGap + 1) % GAPS;
        }
    }

    private boolean fill(int number, int count) {
        for (int gap = 0; gap < GAPS; gap++) {
            if (missing[gap] > 0 && number - before[gap] > 0 && after[gap] - number > 0) {
                missing[gap] = count == UNKNOWN ? 0 : Math.max(0, missing[gap] - count);
                return true;
            }
        }
        return false;
    }

    /** Whether a message from the past is a copy or a straggler, and not a new start. */
    private boolean isStray(long nowNs) {
        return ++behind < MAX_BEHIND && nowNs - highestNs < PATIENCE_NS;
    }
}
