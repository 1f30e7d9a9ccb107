package io.flowtell.internal.state;

import java.util.Arrays;

/**
 * Chooses which entries leave a full segment, in two passes over it. Ended flows go first, the oldest first. Open ones go
 * only when too few have ended, and then the youngest, so that a flood of new flows cannot push out long ones.
 */
final class Eviction {
    /** Ranks of ended flows are below, and those of open flows above. */
    private static final long OPEN_RANKS = 1L << 61;

    private final long[] ranks;
    private final int least;
    private final int most;
    private long nowMs;
    private int surveyed;
    private int ended;
    private long lastRank;
    private int leftAtLastRank;

    /** Taking a share at once spreads the cost of the passes over many insertions. */
    Eviction(int slots) {
        ranks = new long[slots];
        least = Math.ceilDiv(slots, 16);
        most = Math.ceilDiv(slots, 4);
    }

    void begin(long nowMs) {
        this.nowMs = nowMs;
        surveyed = 0;
        ended = 0;
    }

    /** The first pass. */
    void survey(Entry entry) {
        ranks[surveyed++] = rank(entry);
        ended += entry.isOpenAt(nowMs) ? 0 : 1;
    }

    void choose() {
        Arrays.sort(ranks, 0, surveyed);
        int count = Math.clamp(ended, least, most);
        lastRank = ranks[count - 1];
        leftAtLastRank = 0;
        for (int i = count - 1; i >= 0 && ranks[i] == lastRank; i--) {
            leftAtLastRank++;
        }
    }

    /** The second pass. */
    boolean takes(Entry entry) {
        long rank = rank(entry);
        return rank < lastRank || (rank == lastRank && leftAtLastRank-- > 0);
    }

    private long rank(Entry entry) {
        return entry.isOpenAt(nowMs) ? 2 * OPEN_RANKS - entry.firstTimestampNs() / 1000 : entry.confirmedMs();
    }
}
