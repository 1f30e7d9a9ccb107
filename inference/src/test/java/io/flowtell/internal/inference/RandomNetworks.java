package io.flowtell.internal.inference;

import io.flowtell.internal.inference.RecurrentWeights.Cell;
import io.flowtell.internal.inference.RecurrentWeights.Direction;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Networks and windows from a seed, and PyTorch's equations in doubles. */
final class RandomNetworks {
    static final int CLASSES = 5;

    private RandomNetworks() {}

    static RecurrentNetwork network(Random random, Cell cell, int directionCount, int inputs, int units, int steps) {
        int rows = cell.gates * units;
        double spread = 1 / Math.sqrt(units);
        List<Direction> directions = Stream.generate(() -> new Direction(
                        floats(random, rows * inputs, 1),
                        floats(random, rows * units, spread),
                        floats(random, rows, 1),
                        floats(random, rows, 1)))
                .limit(directionCount)
                .toList();
        RecurrentWeights weights = new RecurrentWeights(
                cell,
                inputs,
                units,
                directions,
                floats(random, CLASSES * directionCount * units, 2 * spread),
                floats(random, CLASSES, 1));
        List<Scaling> scalings = IntStream.range(0, inputs)
                .mapToObj(input -> input % 2 == 0 ? new Scaling(true, 3, 2) : new Scaling(false, 20, 90))
                .toList();
        return new RecurrentNetwork(weights, scalings, steps);
    }

    /** The features of a window of this length, with a few gaps and extremes inside it. */
    static float[] window(Random random, RecurrentNetwork network, int length) {
        float[] window = new float[network.featureCount()];
        Arrays.fill(window, Float.NaN);
        int inputs = network.weights().inputs();
        for (int feature = 0; feature < length * inputs; feature++) {
            window[feature] = switch (random.nextInt(100)) {
                case 0, 1, 2, 3, 4 -> Float.NaN;
                case 5 -> random.nextBoolean() ? Float.POSITIVE_INFINITY : -Float.MAX_VALUE;
                default -> (float) Math.expm1(random.nextGaussian(3, 1.5));
            };
        }
        window[(length - 1) * inputs + random.nextInt(inputs)] = 7;
        return window;
    }

    static void put(float[] window, Scorer scorer, int row) {
        for (int feature = 0; feature < window.length; feature++) {
            scorer.features()[feature][row] = window[feature];
        }
    }

    static double[] probabilities(RecurrentNetwork network, float[] window, int length) {
        RecurrentWeights weights = network.weights();
        double[] pooled = IntStream.range(0, weights.directions().size())
                .mapToObj(direction -> peaks(network, direction, window, length))
                .flatMapToDouble(Arrays::stream)
                .toArray();
        double[] powers = Arrays.stream(affine(weights.dense(), pooled, weights.denseBias()))
                .map(Math::exp)
                .toArray();
        double sum = Arrays.stream(powers).sum();
        return Arrays.stream(powers).map(power -> power / sum).toArray();
    }

    private static double[] peaks(RecurrentNetwork network, int directionIndex, float[] window, int length) {
        RecurrentWeights weights = network.weights();
        Direction direction = weights.directions().get(directionIndex);
        int units = weights.units();
        double[] h = new double[units];
        double[] c = new double[units];
        double[] peaks = new double[units];
        Arrays.fill(peaks, -1);
        for (int step = 0; step < length; step++) {
            int first = (directionIndex == 0 ? length - 1 - step : step) * weights.inputs();
            double[] x = new double[weights.inputs()];
            Arrays.setAll(x, input -> network.scalings().get(input).apply(window[first + input]));
            double[] ofX = affine(direction.input(), x, direction.inputBias());
            double[] ofH = affine(direction.hidden(), h, direction.hiddenBias());
            IntToDoubleFunction gate = i -> 1 / (1 + Math.exp(-ofX[i] - ofH[i]));
            for (int u = 0; u < units; u++) {
                double second = gate.applyAsDouble(units + u);
                int third = 2 * units + u;
                if (weights.cell() == Cell.LSTM) {
                    c[u] = second * c[u] + gate.applyAsDouble(u) * Math.tanh(ofX[third] + ofH[third]);
                    h[u] = gate.applyAsDouble(3 * units + u) * Math.tanh(c[u]);
                } else {
                    h[u] = (1 - second) * Math.tanh(ofX[third] + gate.applyAsDouble(u) * ofH[third]) + second * h[u];
                }
                peaks[u] = Math.max(peaks[u], h[u]);
            }
        }
        return peaks;
    }

    private static double[] affine(float[] matrix, double[] vector, float[] bias) {
        double[] sums = new double[bias.length];
        for (int row = 0; row < sums.length; row++) {
            sums[row] = bias[row];
            for (int i = 0; i < vector.length; i++) {
                sums[row] += matrix[row * vector.length + i] * vector[i];
            }
        }
        return sums;
    }

    private static float[] floats(Random random, int count, double spread) {
        float[] values = new float[count];
        for (int i = 0; i < count; i++) {
            values[i] = (float) random.nextGaussian(0, spread);
        }
        return values;
    }
}
