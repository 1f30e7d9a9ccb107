package io.flowtell.training;

import java.util.Arrays;
import java.util.Comparator;

/** One labelled flow's features. Header bits take a byte each, since there can be thousands. */
final class Example {
    /** Puts a capture's flows in order of time, and in the same order whatever the hash seed was. */
    static final Comparator<Example> ORDER = Comparator.<Example>comparingInt(example -> example.capture)
            .thenComparingLong(example -> example.timestampNs)
            .thenComparing(example -> example.numbers, Arrays::compare)
            .thenComparing(example -> example.bits, Arrays::compare)
            .thenComparing(example -> example.partial);

    final int capture;
    final int label;
    final long timestampNs;
    final boolean partial;
    private final float[] numbers;
    private final byte[] bits;

    Example(int capture, int label, long timestampNs, boolean partial, float[] numbers, byte[] bits) {
        this.capture = capture;
        this.label = label;
        this.timestampNs = timestampNs;
        this.partial = partial;
        this.numbers = numbers;
        this.bits = bits;
    }

    /** Numbers come first, then bits. */
    float value(int column) {
        return column < numbers.length ? numbers[column] : bits[column - numbers.length];
    }

    Example withLabel(int newLabel) {
        return new Example(capture, newLabel, timestampNs, partial, numbers, bits);
    }
}
