package io.flowtell.internal.inference;

import java.util.Arrays;

/**
 * The conditions "exceeds this threshold" that a model asks of one feature, numbered in ascending order. A value's rank is
 * the number of thresholds below it, so it meets exactly the conditions below its rank. Immutable.
 */
final class FeatureConditions {
    /** Covers any port and any signed payload size. */
    private static final int MAX_TABLE_VALUE = 1 << 16;

    private final int feature;
    private final MissingRule missing;
    private final float[] thresholds;
    private final int first;

    /** Ranks of the whole numbers, which nearly all features are, from just below the thresholds to just above. */
    private final int[] rankTable;

    private final int tableStart;

    /**
     * @param thresholds ascending and distinct
     * @param first the first of the {@link #size} condition numbers that it takes; no split asks that one
     */
    FeatureConditions(int feature, MissingRule missing, float[] thresholds, int first) {
        this.feature = feature;
        this.missing = missing;
        this.thresholds = thresholds;
        this.first = first;
        double low = Math.floor(thresholds[0]);
        double high = Math.floor(thresholds[thresholds.length - 1]) + 1;
        boolean tabled = !missing.includesZero() && low >= -MAX_TABLE_VALUE && high <= MAX_TABLE_VALUE;
        tableStart = tabled ? (int) low : 0;
        rankTable = new int[tabled ? (int) (high - low) + 1 : 0];
        for (int rank = 1; tabled && rank <= thresholds.length; rank++) {
            int from = (int) Math.floor(thresholds[rank - 1]) + 1 - tableStart;
            int to = rank < thresholds.length ? (int) Math.floor(thresholds[rank]) + 1 - tableStart : rankTable.length;
            Arrays.fill(rankTable, from, to, rank);
        }
    }

    int size() {
        return thresholds.length + 1;
    }

    /** The number of the condition that a split at this threshold asks. */
    int numberOf(float threshold) {
        return first + 1 + search(threshold);
    }

    /**
     * Works out which of a group's rows meet each of the conditions, whose sets must be empty.
     *
     * @param bitOfRow see {@link LaneKernel#bitOfRow}
     */
    void evaluate(float[][] features, int firstRow, int rows, int[] bitOfRow, int words, long[] conditions) {
        float[] values = features[feature];
        for (int row = 0; row < rows; row++) {
            int bit = bitOfRow[row];
            conditions[(first + rank(values[firstRow + row])) * words + (bit >> 6)] |= 1L << bit;
        }
        // Each row is now in the set of the highest condition that it meets, and so belongs in those below.
        for (int word = (first + thresholds.length) * words - 1; word >= (first + 1) * words; word--) {
            conditions[word] |= conditions[word + words];
        }
    }

    private int rank(float value) {
        int whole = (int) value;
        if (rankTable.length > 0 && (float) whole == value) {
            return rankTable[Math.min(Math.max(whole, tableStart), tableStart + rankTable.length - 1) - tableStart];
        }
        if (missing.isMissing(value)) {
            return missing.goesRight() ? thresholds.length : 0;
        }
        return search(value);
    }

    private int search(float value) {
        // Adding zero turns -0.0, which binarySearch puts below 0.0, into 0.0.
        int found = Arrays.binarySearch(thresholds, value + 0.0f);
        return found >= 0 ? found : ~found;
    }
}
