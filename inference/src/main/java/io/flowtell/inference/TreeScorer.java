package io.flowtell.inference;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Scores batches of flows with an ensemble: small trees in vector lanes, large trees and tiny batches by walking. Every
 * way adds the same floats in the same order, so a flow's scores do not depend on its batch or on the processor. It
 * allocates nothing after its first batches, and belongs to one thread.
 */
public final class TreeScorer {
    /** Below this, walking each flow costs less than a mostly empty group of lanes. */
    private static final int MIN_LANE_ROWS = 4;

    /** The widest kernel's group, and a multiple of every other's. */
    private static final int MAX_GROUP = 256;

    /** A score this far below the best adds less to the softmax than a float can hold. */
    private static final float NEGLIGIBLE = -17;

    private final TreeEnsemble ensemble;
    private final Tree[] trees;
    private final float[][] features;
    private final float[][] scores;
    private @Nullable Lanes lanes;

    /** @param capacity the most rows in a batch */
    public TreeScorer(TreeEnsemble ensemble, int capacity) {
        VectorWarmUp.start();
        this.ensemble = ensemble;
        trees = ensemble.trees().toArray(new Tree[0]);
        features = new float[ensemble.featureCount()][capacity];
        scores = new float[ensemble.classCount()][Math.ceilDiv(capacity, MAX_GROUP) * MAX_GROUP];
    }

    /** The input, {@code [feature][row]}, for the caller to fill. NaN is a missing value. */
    public float[][] features() {
        return features;
    }

    /** Scores the first rows of {@link #features}. */
    public void score(int rows) {
        for (float[] classScores : scores) {
            Arrays.fill(classScores, 0);
        }
        int row = 0;
        if (rows >= MIN_LANE_ROWS && VectorWarmUp.isReady()) {
            if (lanes == null) {
                lanes = new Lanes();
            }
            for (; rows - row >= MIN_LANE_ROWS; row += LaneKernel.GROUP) {
                lanes.scoreGroup(row, Math.min(LaneKernel.GROUP, rows - row));
            }
        }
        if (row < rows) {
            for (Tree tree : trees) {
                walk(tree, row, rows);
            }
        }
    }

    /** The sum of the class's trees, before the softmax. */
    public float rawScore(int row, int classIndex) {
        return scores[classIndex][row];
    }

    /** The first of the classes with the highest score. */
    public int bestClass(int row) {
        int best = 0;
        for (int classIndex = 1; classIndex < scores.length; classIndex++) {
            best = scores[classIndex][row] > scores[best][row] ? classIndex : best;
        }
        return best;
    }

    /** The probability of the row's {@link #bestClass}. */
    public float confidence(int row, int bestClass) {
        float best = scores[bestClass][row];
        double sum = 0;
        for (float[] classScores : scores) {
            float distance = classScores[row] - best;
            sum += distance < NEGLIGIBLE ? 0 : Math.exp(distance);
        }
        return (float) (1 / sum);
    }

    private void walk(Tree tree, int firstRow, int endRow) {
        float[] classScores = scores[tree.classIndex()];
        for (int row = firstRow; row < endRow; row++) {
            classScores[row] += tree.evaluate(features, row);
        }
    }

    /** Made at first use, so that a run too short to use the kernel does not pay for its plan. */
    private final class Lanes {
        private final LanePlan plan = new LanePlan(ensemble);
        private final byte[][] columns = new byte[plan.columnCount][LaneKernel.GROUP];
        private final byte[] leaves = new byte[LaneKernel.GROUP];

        void scoreGroup(int firstRow, int rows) {
            for (FeatureBins bins : plan.bins) {
                bins.fill(features, firstRow, rows, columns);
            }
            for (int i = 0; i < trees.length; i++) {
                Tree tree = trees[i];
                if (LanePlan.fits(tree)) {
                    LaneKernel.findLeaves(plan.nodes[i], columns, leaves);
                    LaneKernel.addLeafValues(plan.leafValues[i], leaves, scores[tree.classIndex()], firstRow);
                } else {
                    walk(tree, firstRow, firstRow + rows);
                }
            }
        }
    }
}
