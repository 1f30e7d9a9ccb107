package io.flowtell.internal.inference;

import java.util.Arrays;

/**
 * Finds each row's best class and its probability. The loops run along the rows without a branch, so that the JIT compiler
 * makes vector code of them. Owned by one thread.
 */
final class Softmax {
    /** A score this far below the best adds nothing that a float can hold. */
    private static final float NEGLIGIBLE = -24;

    private final float[] best;
    private final float[] distances;
    private final float[] sums;
    private final int[] bestClasses;

    Softmax(int capacity) {
        best = new float[capacity];
        distances = new float[capacity];
        sums = new float[capacity];
        bestClasses = new int[capacity];
    }

    /** @param scores by class, then row */
    void apply(float[][] scores, int rows) {
        Arrays.fill(best, 0, rows, Float.NEGATIVE_INFINITY);
        Arrays.fill(sums, 0, rows, 0);
        for (float[] classScores : scores) {
            raiseBest(classScores, rows);
        }
        for (int classIndex = scores.length - 1; classIndex >= 0; classIndex--) {
            claimRows(scores[classIndex], classIndex, rows);
            addExponentials(rows);
        }
    }

    /** The first of the classes with the highest score. */
    int bestClass(int row) {
        return bestClasses[row];
    }

    float confidence(int row) {
        return 1 / sums[row];
    }

    /** The logarithm of the sum of the exponentials of the row's scores. */
    float logSum(int row) {
        return best[row] + (float) Math.log(sums[row]);
    }

    private void raiseBest(float[] classScores, int rows) {
        for (int row = 0; row < rows; row++) {
            best[row] = Math.max(best[row], classScores[row]);
        }
    }

    private void claimRows(float[] classScores, int classIndex, int rows) {
        for (int row = 0; row < rows; row++) {
            float distance = classScores[row] - best[row];
            int below = Float.floatToRawIntBits(distance) >> 31;
            bestClasses[row] = classIndex ^ ((bestClasses[row] ^ classIndex) & below);
            distances[row] = Math.max(distance, NEGLIGIBLE);
        }
    }

    /** e^x is (e^(x/32))^32, and so near 0 a short series is enough: the sum is within 1e-5. */
    private void addExponentials(int rows) {
        for (int row = 0; row < rows; row++) {
            float x = distances[row] * (1f / 32);
            float power = 1 + x * (1 + x * (1f / 2 + x * (1f / 6 + x * (1f / 24))));
            power *= power;
            power *= power;
            power *= power;
            power *= power;
            sums[row] += power * power;
        }
    }
}
