package io.flowtell.internal.report;

import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Maps values to positions from 0 to 1, and says which to name. */
record Axis(double min, double max, boolean logarithmic, List<Tick> ticks) {
    private static final int MOST_STEPS = 5;
    private static final int[] ROUND = {1, 2, 5, 10};

    record Tick(double value, String text) {}

    /**
     * Runs between round numbers that enclose the values.
     *
     * @param leastStep a power of ten, below which the texts would not differ
     */
    static Axis linear(double low, double high, double leastStep, DoubleFunction<String> text) {
        double step = roundUp(Math.max(leastStep, (high - low) / MOST_STEPS));
        long last = Math.max(1, (long) Math.ceil(high / step - 1e-9));
        long first = Math.min(last - 1, (long) Math.floor(low / step + 1e-9));
        List<Tick> ticks = LongStream.rangeClosed(first, last)
                .mapToObj(i -> new Tick(i * step, text.apply(i * step)))
                .toList();
        return new Axis(first * step, last * step, false, ticks);
    }

    /** Runs between powers of ten that enclose the values, which must be positive. */
    static Axis logarithmic(double low, double high, DoubleFunction<String> text) {
        int first = (int) Math.floor(Math.log10(low));
        int last = Math.max(first + 1, (int) Math.ceil(Math.log10(high)));
        List<Tick> ticks = IntStream.rangeClosed(first, last)
                .mapToDouble(power -> Math.pow(10, power))
                .mapToObj(value -> new Tick(value, text.apply(value)))
                .toList();
        return new Axis(Math.pow(10, first), Math.pow(10, last), true, ticks);
    }

    double position(double value) {
        return logarithmic ? Math.log(value / min) / Math.log(max / min) : (value - min) / (max - min);
    }

    private static double roundUp(double value) {
        double power = Math.pow(10, Math.floor(Math.log10(value)));
        return Arrays.stream(ROUND)
                .mapToDouble(factor -> factor * power)
                .filter(round -> round >= value * (1 - 1e-9))
                .findFirst()
                .orElseThrow();
    }
}
