package io.flowtell.internal.training;

import java.util.Comparator;
import java.util.List;

/**
 * One labelled flow.
 *
 * @param weight how many flows it stands for, where only a sample is kept
 * @param padded whether it is the example before it once more, with {@link HelloPadding}
 */
record Example(int capture, int label, FlowFacts facts, Values values, int weight, boolean padded) {
    /** Puts a capture's flows in order of time, and in the same order whatever the hash seed was. */
    static final Comparator<Example> ORDER = Comparator.comparingInt(Example::capture)
            .thenComparingLong(example -> example.facts.timestampNs())
            .thenComparing(Example::values)
            .thenComparingLong(example -> example.facts.digest());

    Example(int capture, int label, FlowFacts facts, Values values) {
        this(capture, label, facts, values, 1, false);
    }

    static void copyColumn(List<Example> examples, int column, float[] target) {
        for (int row = 0; row < examples.size(); row++) {
            target[row] = examples.get(row).value(column);
        }
    }

    float value(int column) {
        return values.get(column);
    }

    Example withLabel(int newLabel) {
        return new Example(capture, newLabel, facts, values, weight, padded);
    }

    Example withValues(Values newValues) {
        return new Example(capture, label, facts, newValues, weight, padded);
    }

    Example withWeight(int newWeight) {
        return new Example(capture, label, facts, values, newWeight, padded);
    }
}
