package io.flowtell.internal.training;

import java.util.List;

/** Says which flows of a data set are held out, in up to {@link #COUNT} turns, and which are learnt from meanwhile. */
abstract sealed class Holdout permits Folds, ThreeParts {
    static final int COUNT = 4;

    private final int[] capturesOfLabel;
    private final long[] flowsOfLabel;

    Holdout(Dataset data) {
        List<List<Example>> byLabel = data.byLabel();
        capturesOfLabel = byLabel.stream()
                .mapToInt(flows -> (int)
                        flows.stream().mapToInt(Example::capture).distinct().count())
                .toArray();
        flowsOfLabel = byLabel.stream()
                .mapToLong(flows -> flows.stream()
                        .filter(flow -> !flow.padded())
                        .mapToLong(Example::weight)
                        .sum())
                .toArray();
    }

    /** It has a flow of every label. */
    abstract Dataset training(int fold);

    /** Empty for a turn that is not taken. */
    abstract Dataset heldOut(int fold);

    /** What is held out, in a few words. */
    abstract String describe();

    /** Whether the label has several captures, and yet is held out in parts of them. */
    boolean cutsCaptures(int label) {
        return false;
    }

    final int captures(int label) {
        return capturesOfLabel[label];
    }

    final long flows(int label) {
        return flowsOfLabel[label];
    }
}
