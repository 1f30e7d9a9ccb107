package io.flowtell.internal.training;

import io.flowtell.internal.inference.RecurrentWeights;
import io.flowtell.internal.inference.RecurrentWeights.Direction;
import java.util.List;

/**
 * Shows a network, while it learns, inputs that are uncorrelated. Rates rise and fall together, and what tells flows apart is their
 * small differences, such as the bytes in a packet, which gradient descent is slow to find. The map is linear, so it is folded into
 * the input weights afterwards, and a model reads plain z-scores.
 */
final class Whitening {
    /** Added to each variance. It keeps an input that follows from the others from being blown up to its rounding errors. */
    private static final double RIDGE = 1e-3;

    /** The inputs' deviation. Adam moves a weight by little in a step, and at 1 the gates stay too blunt to tell near values apart. */
    private static final double GAIN = 10;

    /** Lower triangular: the gain times the inverse of the covariance's Cholesky factor. */
    private final double[][] map;

    /** @param rows of z-scores, at least one */
    Whitening(List<float[]> rows) {
        int width = rows.getFirst().length;
        double[][] factor = new double[width][width];
        map = new double[width][width];
        for (int i = 0; i < width; i++) {
            for (int j = 0; j <= i; j++) {
                double rest = covariance(rows, i, j) + (i == j ? RIDGE : 0);
                for (int k = 0; k < j; k++) {
                    rest -= factor[i][k] * factor[j][k];
                }
                factor[i][j] = i == j ? Math.sqrt(rest) : rest / factor[j][j];
            }
            for (int j = 0; j <= i; j++) {
                double rest = i == j ? GAIN : 0;
                for (int k = j; k < i; k++) {
                    rest -= factor[i][k] * map[k][j];
                }
                map[i][j] = rest / factor[i][i];
            }
        }
    }

    /** Of each of the steps, which lie one after another. */
    float[] apply(float[] steps) {
        return multiply(steps, false);
    }

    /** The weights that give on z-scores what these give on whitened inputs. */
    RecurrentWeights foldInto(RecurrentWeights weights) {
        List<Direction> directions = weights.directions().stream()
                .map(own -> new Direction(multiply(own.input(), true), own.hidden(), own.inputBias(), own.hiddenBias()))
                .toList();
        return new RecurrentWeights(
                weights.cell(), weights.inputs(), weights.units(), directions, weights.dense(), weights.denseBias());
    }

    private float[] multiply(float[] vectors, boolean transposed) {
        float[] products = new float[vectors.length];
        for (int start = 0; start < vectors.length; start += map.length) {
            for (int i = 0; i < map.length; i++) {
                double sum = 0;
                for (int j = 0; j < map.length; j++) {
                    sum += (transposed ? map[j][i] : map[i][j]) * vectors[start + j];
                }
                products[start + i] = (float) sum;
            }
        }
        return products;
    }

    private static double covariance(List<float[]> rows, int i, int j) {
        return rows.stream()
                .mapToDouble(row -> (double) row[i] * row[j])
                .average()
                .orElseThrow();
    }
}
