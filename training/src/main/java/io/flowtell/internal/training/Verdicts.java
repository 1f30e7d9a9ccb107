package io.flowtell.internal.training;

/** What a predictor said of each of {@link CrossValidation#heldOut}'s flows, in that order. */
final class Verdicts {
    private final char[] classes;
    private final float[] confidences;

    Verdicts(int size) {
        classes = new char[size];
        confidences = new float[size];
    }

    void set(int flow, int classIndex, float confidence) {
        classes[flow] = (char) classIndex;
        confidences[flow] = confidence;
    }

    int classOf(int flow) {
        return classes[flow];
    }

    float confidence(int flow) {
        return confidences[flow];
    }
}
