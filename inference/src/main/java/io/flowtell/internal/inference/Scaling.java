package io.flowtell.internal.inference;

/**
 * Turns one statistic into a network's input: a z-score, perhaps of its logarithm. A missing value becomes the mean.
 *
 * @param mean of the values after any logarithm, as is the deviation
 */
public record Scaling(boolean logarithmic, float mean, float deviation) {
    /** Keeps a value far beyond any in training from overflowing a sum. */
    private static final float MOST_DEVIATIONS = 1000;

    public Scaling {
        if (!Float.isFinite(mean) || !Float.isFinite(deviation) || deviation <= 0) {
            throw new IllegalArgumentException("a network's scaling is out of range");
        }
    }

    /** What the mean and the deviation are of. */
    public static float compress(float value, boolean logarithmic) {
        return logarithmic ? Math.copySign((float) Math.log1p(Math.abs(value)), value) : value;
    }

    public float apply(float value) {
        return Float.isNaN(value)
                ? 0
                : Math.clamp((compress(value, logarithmic) - mean) / deviation, -MOST_DEVIATIONS, MOST_DEVIATIONS);
    }
}
