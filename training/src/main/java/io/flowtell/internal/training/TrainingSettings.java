package io.flowtell.internal.training;

import io.flowtell.internal.capture.DecodeRules;

/**
 * What holds for every method of training.
 *
 * @param unknownRate the share of held-out flows that may be labelled unknown; with 0 no flow is, for being unfamiliar
 * @param seed fixes every random choice
 */
public record TrainingSettings(DecodeRules decoding, double unknownRate, long seed) {
    public static final TrainingSettings DEFAULT = new TrainingSettings(DecodeRules.DEFAULT, 0.01, 1);

    private static final double MAX_UNKNOWN_RATE = 0.5;

    public TrainingSettings {
        if (!(unknownRate >= 0 && unknownRate <= MAX_UNKNOWN_RATE)) {
            throw new IllegalArgumentException(
                    "the unknown rate is a share from 0 to " + MAX_UNKNOWN_RATE + ", such as 0.05 for 5%");
        }
    }

    public TrainingSettings withUnknownRate(double rate) {
        return new TrainingSettings(decoding, rate, seed);
    }
}
