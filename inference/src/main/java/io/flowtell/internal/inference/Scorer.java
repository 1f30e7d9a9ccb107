package io.flowtell.internal.inference;

/**
 * Labels batches of rows with one {@link Predictor}. A row's result does not depend on its batch. A scorer belongs to one
 * thread, and allocates nothing for a batch.
 */
public interface Scorer {
    /** The input, {@code [feature][row]}, for the caller to fill. NaN is a missing value. */
    float[][] features();

    /** Scores the first rows of {@link #features}. */
    void score(int rows);

    /** The first of the classes with the highest score. */
    int bestClass(int row);

    /** The probability of the row's {@link #bestClass}. */
    float confidence(int row);
}
