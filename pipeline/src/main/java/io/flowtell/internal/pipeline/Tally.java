package io.flowtell.internal.pipeline;

import java.util.Arrays;

/**
 * A count for each number, with room made as numbers come. One thread adds. Any other may read, and gets a count that is
 * recent, and exact once the worker's ring has drained.
 */
final class Tally {
    private volatile long[] counts = new long[0];

    void add(int number, long amount) {
        if (number >= counts.length) {
            counts = Arrays.copyOf(counts, 2 * number + 1);
        }
        long[] own = counts;
        own[number] += amount;
    }

    long get(int number) {
        long[] seen = counts;
        return number < seen.length ? seen[number] : 0;
    }
}
