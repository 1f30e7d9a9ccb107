package io.flowtell.internal.report;

import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Bytes and flows by label and time, in at most {@link #CAPACITY} buckets of one width, which grows when they run out. Only
 * buckets that some record touches exist, so records may come in any order and lie years apart. It allocates only for a
 * label that is new. For one thread.
 */
final class Timeline {
    static final int CAPACITY = 1024;

    /** Each divides the next, so buckets merge whole. The last leaves far fewer buckets in all of time than a chart has room for. */
    private static final long[] WIDTHS_NS = LongStream.concat(
                    LongStream.of(
                            1,
                            5,
                            10,
                            50,
                            100,
                            500,
                            1000,
                            5000,
                            15_000,
                            30_000,
                            60_000,
                            300_000,
                            900_000,
                            1_800_000,
                            3_600_000,
                            10_800_000,
                            21_600_000,
                            43_200_000),
                    IntStream.rangeClosed(0, 14).mapToLong(doublings -> 86_400_000L << doublings))
            .map(ms -> ms * 1_000_000)
            .toArray();

    private static final double[] NONE = {};

    /** Each bucket's start divided by the width, ascending. */
    private final long[] keys = new long[CAPACITY];

    private int size;
    private int level;
    private long firstNs = Long.MAX_VALUE;
    private long lastNs = Long.MIN_VALUE;

    /** A label's bytes, then its flows, by bucket; {@link #NONE} until it is seen. */
    private double[][] rows = {};

    /** The bytes are spread evenly over the time, and the flows count at its start. */
    void add(int label, long startNs, long endNs, long bytes, int flows) {
        firstNs = Math.min(firstNs, startNs);
        lastNs = Math.max(lastNs, endNs);
        int first = cover(startNs, endNs);
        long width = widthNs();
        int last = first + (int) (Math.floorDiv(endNs, width) - keys[first]);
        row(2 * label + 1)[first] += flows;
        double[] row = row(2 * label);
        if (first == last) {
            row[first] += (double) bytes;
            return;
        }
        double perNs = (double) bytes / (endNs - startNs);
        row[first] += perNs * (width - Math.floorMod(startNs, width));
        for (int bucket = first + 1; bucket < last; bucket++) {
            row[bucket] += perNs * width;
        }
        row[last] += perNs * Math.floorMod(endNs, width);
    }

    void addAll(Timeline other) {
        firstNs = Math.min(firstNs, other.firstNs);
        lastNs = Math.max(lastNs, other.lastNs);
        while (level < other.level) {
            widen();
        }
        for (int from = 0; from < other.size; from++) {
            long startNs = other.keys[from] * other.widthNs();
            int to = cover(startNs, startNs);
            for (int row = 0; row < other.rows.length; row++) {
                row(row)[to] += other.value(row, from);
            }
        }
    }

    /** Merges the buckets into those of the next width. */
    void widen() {
        long factor = WIDTHS_NS[level + 1] / WIDTHS_NS[level];
        level++;
        int merged = 0;
        for (int from = 0; from < size; from++) {
            long key = Math.floorDiv(keys[from], factor);
            if (merged == 0 || keys[merged - 1] != key) {
                keys[merged++] = key;
            }
            move(from, merged - 1);
        }
        size = merged;
    }

    int size() {
        return size;
    }

    long widthNs() {
        return WIDTHS_NS[level];
    }

    /** The bucket's start, divided by the width. */
    long key(int bucket) {
        return keys[bucket];
    }

    long firstNs() {
        return firstNs;
    }

    long lastNs() {
        return lastNs;
    }

    double bytes(int label, int bucket) {
        return value(2 * label, bucket);
    }

    double flows(int label, int bucket) {
        return value(2 * label + 1, bucket);
    }

    /** The narrowest of the widths that is at least this wide. */
    static long roundWidthNs(double leastNs) {
        return Arrays.stream(WIDTHS_NS)
                .filter(width -> width >= leastNs)
                .findFirst()
                .orElse(WIDTHS_NS[WIDTHS_NS.length - 1]);
    }

    /** Makes every bucket from the start to the end exist, and returns the first. */
    private int cover(long startNs, long endNs) {
        while (true) {
            long firstKey = Math.floorDiv(startNs, widthNs());
            long wanted = Math.floorDiv(endNs, widthNs()) - firstKey + 1;
            int from = indexOf(firstKey);
            if (wanted <= size - from && keys[from + (int) wanted - 1] == firstKey + wanted - 1) {
                return from;
            }
            int to = indexOf(firstKey + wanted);
            if (size + wanted - (to - from) <= CAPACITY) {
                fill(from, to, firstKey, (int) wanted);
                return from;
            }
            widen();
        }
    }

    /** Puts a run of keys in the place of those of them that exist. Cells beyond the size are always 0. */
    private void fill(int from, int to, long firstKey, int count) {
        int added = count - (to - from);
        for (int old = size - 1; old >= from; old--) {
            int moved = old >= to ? old + added : from + (int) (keys[old] - firstKey);
            keys[moved] = keys[old];
            move(old, moved);
        }
        for (int i = 0; i < count; i++) {
            keys[from + i] = firstKey + i;
        }
        size += added;
    }

    /** Empties one bucket into another, or itself. */
    private void move(int from, int to) {
        for (double[] row : rows) {
            if (row.length > 0) {
                double value = row[from];
                row[from] = 0;
                row[to] += value;
            }
        }
    }

    /** Of the first bucket whose key is not smaller. */
    private int indexOf(long key) {
        int found = Arrays.binarySearch(keys, 0, size, key);
        return found >= 0 ? found : ~found;
    }

    private double value(int row, int bucket) {
        return row < rows.length && rows[row].length > 0 ? rows[row][bucket] : 0;
    }

    private double[] row(int row) {
        if (row >= rows.length) {
            int known = rows.length;
            rows = Arrays.copyOf(rows, 2 * row + 1);
            Arrays.fill(rows, known, rows.length, NONE);
        }
        if (rows[row].length == 0) {
            rows[row] = new double[CAPACITY];
        }
        return rows[row];
    }
}
