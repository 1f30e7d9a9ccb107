package io.flowtell.internal.online;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * ADWIN (Bifet and Gavaldà, 2007) over a stream of mistakes: a window that loses its older part whenever that differs from
 * the newer by more than chance allows. The smallest bucket holds 32 rows, so that most rows cost two additions.
 */
final class Adwin {
    /** About what one takes of the heap. */
    static final int BYTES = 384;

    private static final int BLOCK = 32;
    private static final int BUCKETS_PER_LEVEL = 5;
    private static final int LEVELS = 12;

    private final double delta;

    /** The mistakes in each bucket, oldest first. A bucket of level n has BLOCK * 2^n rows, and levels fall towards the end. */
    private final int[] buckets = new int[LEVELS * BUCKETS_PER_LEVEL + 1];

    private final int[] bucketsOfLevel = new int[LEVELS];
    private int bucketCount;
    private int rows;
    private int mistakes;
    private int blockRows;
    private int blockMistakes;

    /** @param delta bounds the chance of a false alarm at each test */
    Adwin(double delta) {
        this.delta = delta;
    }

    /** Returns whether mistakes have just been found to have become more frequent. */
    boolean add(boolean mistake) {
        blockMistakes += mistake ? 1 : 0;
        return ++blockRows == BLOCK && endBlock();
    }

    int width() {
        return rows + blockRows;
    }

    double errorRate() {
        return (mistakes + blockMistakes) / (double) Math.max(1, width());
    }

    void clear() {
        Arrays.fill(bucketsOfLevel, 0);
        bucketCount = 0;
        rows = 0;
        mistakes = 0;
        blockRows = 0;
        blockMistakes = 0;
    }

    void write(DataOutputStream out) throws IOException {
        out.writeInt(blockRows);
        out.writeInt(blockMistakes);
        int bucket = 0;
        for (int level = LEVELS - 1; level >= 0; level--) {
            out.writeInt(bucketsOfLevel[level]);
            for (int left = bucketsOfLevel[level]; left > 0; left--) {
                out.writeInt(buckets[bucket++]);
            }
        }
    }

    void read(ByteBuffer in) {
        clear();
        blockRows = Checked.readInt(in, 0, BLOCK - 1);
        blockMistakes = Checked.readInt(in, 0, blockRows);
        for (int level = LEVELS - 1; level >= 0; level--) {
            for (int left = Checked.readInt(in, 0, BUCKETS_PER_LEVEL); left > 0; left--) {
                append(level, Checked.readInt(in, 0, BLOCK << level));
            }
        }
    }

    private boolean endBlock() {
        append(0, blockMistakes);
        blockRows = 0;
        blockMistakes = 0;
        compress();
        int rowsBefore = rows;
        int mistakesBefore = mistakes;
        while (hasCut()) {
            dropOldest();
        }
        return (long) mistakes * rowsBefore > (long) mistakesBefore * rows;
    }

    private void append(int level, int count) {
        buckets[bucketCount++] = count;
        bucketsOfLevel[level]++;
        rows += BLOCK << level;
        mistakes += count;
    }

    /** Joins the two oldest buckets of each level that has too many. */
    private void compress() {
        int end = bucketCount;
        for (int level = 0; bucketsOfLevel[level] > BUCKETS_PER_LEVEL; level++) {
            if (level == LEVELS - 1) {
                dropOldest();
                return;
            }
            int oldest = end - bucketsOfLevel[level];
            buckets[oldest] += buckets[oldest + 1];
            remove(oldest + 1);
            bucketsOfLevel[level] -= 2;
            bucketsOfLevel[level + 1]++;
            end = oldest + 1;
        }
    }

    /** The paper's test by variance, with both sides squared. */
    private boolean hasCut() {
        if (mistakes == 0 || bucketCount < 2) {
            return false;
        }
        double mean = mistakes / (double) rows;
        double surprise = StrictMath.log(2 * StrictMath.log(rows) / delta);
        double spread = 2 * mean * (1 - mean) * surprise * rows;
        double slack = 2 * surprise * rows / 3;
        double olderRows = 0;
        double olderMistakes = 0;
        int bucket = 0;
        for (int level = LEVELS - 1; level >= 0; level--) {
            for (int left = bucketsOfLevel[level]; left > 0; left--) {
                olderRows += BLOCK << level;
                olderMistakes += buckets[bucket++];
                // Every term is multiplied by the product of the two parts' rows, which saves the divisions.
                double excess = Math.abs(olderMistakes * rows - mistakes * olderRows) - slack;
                if (excess > 0 && excess * excess > spread * olderRows * (rows - olderRows)) {
                    return true;
                }
            }
        }
        return false;
    }

    private void dropOldest() {
        int level = LEVELS - 1;
        while (bucketsOfLevel[level] == 0) {
            level--;
        }
        bucketsOfLevel[level]--;
        rows -= BLOCK << level;
        mistakes -= buckets[0];
        remove(0);
    }

    private void remove(int bucket) {
        bucketCount--;
        System.arraycopy(buckets, bucket + 1, buckets, bucket, bucketCount - bucket);
    }
}
