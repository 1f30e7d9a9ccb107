package io.flowtell.internal.inference;

/**
 * Turns a predictor's own confidence into the share of such verdicts that were right on held-out flows: straight lines
 * between knots, and level beyond them. Immutable.
 */
public final class Calibration {
    /** Leaves every confidence as it is. */
    public static final Calibration NONE = new Calibration(new float[] {0, 1}, new float[] {0, 1});

    public static final int MAX_KNOTS = 32;

    private final float[] raw;
    private final float[] calibrated;

    /** @throws IllegalArgumentException unless all are from 0 to 1, the raw ones rise, and the others do not fall */
    public Calibration(float[] raw, float[] calibrated) {
        this.raw = raw.clone();
        this.calibrated = calibrated.clone();
        boolean valid = raw.length > 0 && raw.length <= MAX_KNOTS && raw.length == calibrated.length;
        for (int i = 0; valid && i < raw.length; i++) {
            valid = raw[i] <= 1
                    && calibrated[i] <= 1
                    && (i == 0
                            ? raw[i] >= 0 && calibrated[i] >= 0
                            : raw[i] > raw[i - 1] && calibrated[i] >= calibrated[i - 1]);
        }
        if (!valid) {
            throw new IllegalArgumentException("a calibration is out of range or out of order");
        }
    }

    public float apply(float confidence) {
        // From the top, where most verdicts are.
        int below = raw.length - 1;
        while (below >= 0 && confidence < raw[below]) {
            below--;
        }
        if (below < 0 || below == raw.length - 1) {
            return calibrated[Math.max(below, 0)];
        }
        float part = (confidence - raw[below]) / (raw[below + 1] - raw[below]);
        return calibrated[below] + part * (calibrated[below + 1] - calibrated[below]);
    }

    float[] raw() {
        return raw.clone();
    }

    float[] calibrated() {
        return calibrated.clone();
    }
}
