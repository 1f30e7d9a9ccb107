package io.flowtell.internal.training;

import io.flowtell.internal.encoder.ClientWindows;
import io.flowtell.internal.encoder.Feature;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sends a number through {@link ClientWindows} with each flow, as one more statistic, so that training knows whose steps a window has. */
final class StepNumbers {
    /** No column's id has a space. */
    private static final Feature NUMBER = Feature.ofStatistic("flow number");

    /** A number travels as the bits of a float, and these never make a NaN. */
    private static final int NUMBER_BITS = (1 << 30) - 1;

    private final List<Feature> columns;
    private final int width;
    private int next;

    StepNumbers(List<Feature> columns) {
        this.columns = columns;
        width = Feature.ofOneFlow(columns).size();
    }

    /** What to make the windows of. */
    List<Feature> features() {
        return Stream.concat(columns.stream(), Feature.window(List.of(NUMBER), Feature.windowLength(columns)).stream())
                .toList();
    }

    /** Numbers a flow, in the column behind its own. */
    void number(float[][] own, int row) {
        own[width][row] = Float.intBitsToFloat(next++ & NUMBER_BITS);
    }

    Values values(float[] window) {
        return Values.ofWindow(
                Arrays.copyOf(window, columns.size()),
                IntStream.range(columns.size(), window.length)
                        .takeWhile(step -> !Float.isNaN(window[step]))
                        .map(step -> Float.floatToRawIntBits(window[step]))
                        .toArray());
    }
}
