package io.flowtell.internal.inference;

/**
 * The hyperbolic tangent as x P(x²) / Q(x²), a minimax fit that is within 5e-7 when worked out in floats. It has no branch and no
 * table, so that vector code can repeat it to the bit.
 */
final class Tanh {
    /** Beyond this, the tangent is within 1e-7 of ±1. */
    static final float LIMIT = 8.5f;

    // Both polynomials are of the fourth degree, and lead with 1.
    static final float P0 = 7.092599e7f;
    static final float P1 = 9.508484e6f;
    static final float P2 = 250072.06f;
    static final float P3 = 1498.0658f;
    static final float Q0 = 1.2386049e6f;
    static final float Q1 = 578917.94f;
    static final float Q2 = 32192.734f;
    static final float Q3 = 413.15973f;
    static final float SCALE = 0.017463341f;

    private Tanh() {}

    /** What {@link #tanh} and {@link #sigmoid} are made from. */
    static float ratio(float value) {
        float x = Math.max(-LIMIT, Math.min(LIMIT, value));
        float square = x * x;
        float above = Fma.of(Fma.of(Fma.of(square + P3, square, P2), square, P1), square, P0);
        float below = Fma.of(Fma.of(Fma.of(square + Q3, square, Q2), square, Q1), square, Q0);
        return x * above / below;
    }

    static float tanh(float ratio) {
        return ratio * SCALE;
    }

    /** Of twice the value whose ratio this is. */
    static float sigmoid(float ratio) {
        return Fma.of(ratio, SCALE / 2, 0.5f);
    }
}
