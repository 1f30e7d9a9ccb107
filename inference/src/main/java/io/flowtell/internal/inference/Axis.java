package io.flowtell.internal.inference;

import io.flowtell.internal.encoder.Feature;

/**
 * A feature as a direction along which flows are compared.
 *
 * @param logarithmic whether a value stands for log2(1 + |value|), with its sign, before it is scaled
 */
public record Axis(Feature feature, float scale, boolean logarithmic) {
    /** No size or count is this, and tables use it for what they lack. */
    private static final float MISSING = -1;

    /** Keeps sums of squares finite. */
    private static final float FURTHEST = 1e15f;

    public Axis {
        if (!(scale >= 0 && scale <= FURTHEST)) {
            throw new IllegalArgumentException("an axis is out of range");
        }
    }

    public float position(float value) {
        // Math.clamp takes longer, for its care of NaN and of the zeros' signs.
        float known =
                Float.isNaN(value) ? MISSING : value > FURTHEST ? FURTHEST : value < -FURTHEST ? -FURTHEST : value;
        return scale * (logarithmic ? Math.copySign(Prototypes.distance(known, 0), known) : known);
    }

    /** The value that lies at a position. */
    public double value(float position) {
        double unscaled = scale == 0 ? 0 : Math.abs(position / scale);
        double octave = Math.floor(unscaled);
        return Math.copySign(logarithmic ? Math.pow(2, octave) * (1 + unscaled - octave) - 1 : unscaled, position);
    }
}
