package io.flowtell.internal.inference;

import io.flowtell.internal.inference.GaussianMixtures.Axis;
import io.flowtell.internal.inference.GaussianMixtures.Bell;
import io.flowtell.internal.inference.GaussianMixtures.Component;
import java.util.Arrays;
import java.util.List;

/**
 * Scores batches with Gaussian mixtures. The loop over a bell runs along the rows without a branch, so that the JIT compiler
 * makes vector code of it.
 */
final class MixtureScorer implements Scorer {
    /** Each feature's value, position and presence. */
    private static final int COLUMNS_PER_FEATURE = 3;

    /** The softmax's four numbers a row. */
    private static final int OTHER_COLUMNS = 4;

    /** A component's object and three arrays, before their contents. */
    private static final int DENSITY_BYTES = 80;

    private static final int BELL_BYTES = 3 * Float.BYTES;

    private final Axis[] axes;
    private final Density[][] densities;
    private final float[][] features;
    private final float[][] positions;

    /** 1 where the feature is present, else 0. */
    private final float[][] presences;

    /** By class, component and row. The classes take turns with the same columns. */
    private final float[][][] componentScores;

    private final float[][] classScores;
    private final Softmax softmax;

    /** The logarithm of a component's weighted density: that of a flow with no features, and what each present one adds. */
    private static final class Density {
        private final float allAbsent;
        private final float[] gains;
        private final float[] means;
        private final float[] steepnesses;

        Density(Component component) {
            List<Bell> bells = component.bells();
            gains = new float[bells.size()];
            means = new float[bells.size()];
            steepnesses = new float[bells.size()];
            double sum = StrictMath.log(component.weight());
            for (int feature = 0; feature < gains.length; feature++) {
                Bell bell = bells.get(feature);
                sum += bell.logAbsence();
                gains[feature] = (float) (bell.logPeak() - bell.logAbsence());
                means[feature] = bell.mean();
                steepnesses[feature] = (float) bell.steepness();
            }
            allAbsent = (float) sum;
        }
    }

    MixtureScorer(GaussianMixtures mixtures, int capacity) {
        axes = mixtures.axes().toArray(new Axis[0]);
        densities = mixtures.byClass().stream()
                .map(mixture -> mixture.stream().map(Density::new).toArray(Density[]::new))
                .toArray(Density[][]::new);
        features = new float[axes.length][capacity];
        positions = new float[axes.length][capacity];
        presences = new float[axes.length][capacity];
        float[][] shared = new float[largestMixture(mixtures)][capacity];
        componentScores = Arrays.stream(densities)
                .map(mixture -> Arrays.copyOf(shared, mixture.length))
                .toArray(float[][][]::new);
        classScores = new float[densities.length][capacity];
        softmax = new Softmax(capacity);
    }

    static long estimateBytes(GaussianMixtures mixtures, int capacity) {
        long features = mixtures.featureCount();
        long columns =
                COLUMNS_PER_FEATURE * features + largestMixture(mixtures) + mixtures.classCount() + OTHER_COLUMNS;
        return columns * capacity * Float.BYTES + mixtures.componentCount() * (DENSITY_BYTES + features * BELL_BYTES);
    }

    @Override
    public float[][] features() {
        return features;
    }

    @Override
    public void score(int rows) {
        for (int feature = 0; feature < axes.length; feature++) {
            place(feature, rows);
        }
        for (int classIndex = 0; classIndex < densities.length; classIndex++) {
            scoreClass(classIndex, rows);
        }
        softmax.apply(classScores, rows);
    }

    @Override
    public int bestClass(int row) {
        return softmax.bestClass(row);
    }

    @Override
    public float confidence(int row) {
        return softmax.confidence(row);
    }

    private static int largestMixture(GaussianMixtures mixtures) {
        return mixtures.byClass().stream().mapToInt(List::size).max().orElse(0);
    }

    private void place(int feature, int rows) {
        Axis axis = axes[feature];
        for (int row = 0; row < rows; row++) {
            float value = features[feature][row];
            boolean present = axis.isPresent(value);
            presences[feature][row] = present ? 1 : 0;
            positions[feature][row] = present ? axis.position(value) : 0;
        }
    }

    private void scoreClass(int classIndex, int rows) {
        float[][] scores = componentScores[classIndex];
        for (int component = 0; component < scores.length; component++) {
            Density density = densities[classIndex][component];
            Arrays.fill(scores[component], 0, rows, density.allAbsent);
            for (int feature = 0; feature < axes.length; feature++) {
                addBell(density, feature, scores[component], rows);
            }
        }
        softmax.apply(scores, rows);
        for (int row = 0; row < rows; row++) {
            classScores[classIndex][row] = softmax.logSum(row);
        }
    }

    private void addBell(Density density, int feature, float[] scores, int rows) {
        float[] position = positions[feature];
        float[] presence = presences[feature];
        float gain = density.gains[feature];
        float mean = density.means[feature];
        float steepness = density.steepnesses[feature];
        for (int row = 0; row < rows; row++) {
            float distance = position[row] - mean;
            scores[row] += presence[row] * (gain - steepness * distance * distance);
        }
    }
}
