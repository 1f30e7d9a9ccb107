package io.flowtell.inference;

import java.util.Arrays;

/**
 * Turns one feature's values into bytes that compare with a model's splits exactly as the values do. A value's rank is
 * the number of the model's thresholds below it. A byte column tells 255 thresholds apart; a feature with more gets
 * further columns, each saturating outside its own range. Immutable.
 */
final class FeatureBins {
    private static final int THRESHOLDS_PER_COLUMN = 255;

    /** Covers any port and any signed payload size. */
    private static final int MAX_TABLE_SPAN = 1 << 17;

    private final int feature;
    private final MissingRule missing;
    private final float[] thresholds;
    private final int firstColumn;

    /** Ranks of the whole numbers from {@link #tableStart} on, which nearly all features are. */
    private final int[] rankTable;

    private final int tableStart;
    private final boolean tableCoversThresholds;

    /** @param thresholds ascending and distinct */
    FeatureBins(int feature, MissingRule missing, float[] thresholds, int firstColumn) {
        this.feature = feature;
        this.missing = missing;
        this.thresholds = thresholds;
        this.firstColumn = firstColumn;
        double low = Math.floor(thresholds[0]);
        double high = Math.floor(thresholds[thresholds.length - 1]) + 1;
        tableCoversThresholds = !missing.includesZero() && low > -MAX_TABLE_SPAN / 2 && high < MAX_TABLE_SPAN;
        tableStart = tableCoversThresholds ? (int) low : 0;
        rankTable = new int[tableCoversThresholds ? (int) (high - low) + 1 : 0];
        for (int i = 0, rank = 0; i < rankTable.length; i++) {
            while (rank < thresholds.length && thresholds[rank] < tableStart + i) {
                rank++;
            }
            rankTable[i] = rank;
        }
    }

    int columnCount() {
        return Math.ceilDiv(thresholds.length, THRESHOLDS_PER_COLUMN);
    }

    /** The column that a split at this threshold reads. */
    int column(float threshold) {
        return firstColumn + search(threshold) / THRESHOLDS_PER_COLUMN;
    }

    /** The byte that a column must exceed for the value to exceed this threshold. */
    byte bin(float threshold) {
        return (byte) (search(threshold) % THRESHOLDS_PER_COLUMN + Byte.MIN_VALUE);
    }

    /** Bins {@code count} rows from {@code firstRow} on into the start of this feature's columns. */
    void fill(float[][] features, int firstRow, int count, byte[][] columns) {
        float[] values = features[feature];
        for (int part = 0; part < columnCount(); part++) {
            byte[] column = columns[firstColumn + part];
            int firstRank = part * THRESHOLDS_PER_COLUMN;
            for (int i = 0; i < count; i++) {
                int rank = rank(values[firstRow + i]) - firstRank;
                column[i] = (byte) (Math.max(0, Math.min(rank, THRESHOLDS_PER_COLUMN)) + Byte.MIN_VALUE);
            }
        }
    }

    private int rank(float value) {
        int whole = (int) value;
        if (tableCoversThresholds && (float) whole == value) {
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
