package io.flowtell.internal.training;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** How well confidences matched accuracy, among the flows that were not labelled unknown. */
public final class Reliability {
    private static final int BINS = 10;

    /** The flows of one tenth of the range of confidence, with their mean confidence. */
    public record Bin(long flows, double confidence, double accuracy) {}

    private final long[] flows = new long[BINS];
    private final long[] right = new long[BINS];
    private final double[] confidences = new double[BINS];

    Reliability() {}

    void add(float confidence, boolean isRight) {
        int bin = Math.min((int) (confidence * BINS), BINS - 1);
        flows[bin]++;
        right[bin] += isRight ? 1 : 0;
        confidences[bin] += confidence;
    }

    /** Those that have flows, by rising confidence. */
    public List<Bin> bins() {
        return IntStream.range(0, BINS)
                .filter(bin -> flows[bin] > 0)
                .mapToObj(bin -> new Bin(flows[bin], confidences[bin] / flows[bin], (double) right[bin] / flows[bin]))
                .toList();
    }

    /** The expected calibration error: the mean gap between a flow's bin's confidence and its accuracy. */
    public double error() {
        double gaps = bins().stream()
                .mapToDouble(bin -> bin.flows * Math.abs(bin.confidence - bin.accuracy))
                .sum();
        return gaps / Math.max(1, Arrays.stream(flows).sum());
    }
}
