package io.flowtell.internal.inference;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Scores batches of flows with an ensemble: small trees with a {@link LaneKernel}, large and voting trees with a
 * {@link Descent}, and tiny batches by walking. Every way adds the same floats in the same order, so a flow's scores do not
 * depend on its batch or on the processor. It allocates only when it first takes up a kernel, and belongs to one thread.
 */
public final class TreeScorer implements Scorer {
    /** Below this, walking each flow costs less than a nearly empty group of lanes. */
    static final int MIN_LANE_ROWS = 3;

    /** The widest kernel's group, and a multiple of every other's. */
    static final int MAX_GROUP = 256;

    /** Softmax keeps four numbers a row. */
    private static final int SOFTMAX_COLUMNS = 4;

    private static final int ARRAY_HEADER_BYTES = 20;

    /** LightGBM's limit, so the most conditions that a feature has. */
    private static final int MAX_THRESHOLDS = 255;

    private final TreeEnsemble ensemble;
    private final Tree[] trees;
    private final float[][] features;
    private final float[][] scores;
    private final Softmax softmax;
    private @Nullable LaneScorer lanes;
    private boolean vectorised;

    /** @param capacity the most rows in a batch */
    public TreeScorer(TreeEnsemble ensemble, int capacity) {
        this.ensemble = ensemble;
        trees = ensemble.trees().toArray(new Tree[0]);
        features = new float[ensemble.featureCount()][capacity];
        scores = new float[ensemble.classCount()][Math.ceilDiv(capacity, MAX_GROUP) * MAX_GROUP];
        softmax = new Softmax(capacity);
    }

    /** A scorer that keeps to one kernel, whatever the warm-up does. */
    TreeScorer(TreeEnsemble ensemble, int capacity, LaneKernel kernel) {
        this(ensemble, capacity);
        lanes = new LaneScorer(ensemble.plan(), kernel);
        vectorised = true;
    }

    static long estimateBytes(TreeEnsemble ensemble, int capacity) {
        long columns =
                (long) (ensemble.featureCount() + SOFTMAX_COLUMNS) * (ARRAY_HEADER_BYTES + capacity * Float.BYTES);
        long scores = (long) ensemble.classCount() * Math.ceilDiv(capacity, MAX_GROUP) * MAX_GROUP * Float.BYTES;
        long splits = 0;
        long descentSplits = 0;
        for (Tree tree : ensemble.trees()) {
            if (TreeBundle.fits(tree)) {
                splits += tree.leafCount() - 1;
            } else {
                descentSplits += tree.leafCount() - 1;
            }
        }
        long sets = TreeBundle.NEVER + Math.min(splits, 4L * ensemble.featureCount() + 4 * MAX_THRESHOLDS);
        // A learner's trees use two of the rules for missing values.
        long keys = Math.min(descentSplits, 2L * ensemble.featureCount()) * MAX_GROUP * Integer.BYTES;
        return columns + scores + (capacity >= MIN_LANE_ROWS ? sets * MAX_GROUP / Byte.SIZE + keys : 0);
    }

    @Override
    public float[][] features() {
        return features;
    }

    @Override
    public void score(int rows) {
        for (float[] classScores : scores) {
            Arrays.fill(classScores, 0, rows, 0);
        }
        if (rows >= MIN_LANE_ROWS) {
            lanes(rows).addScores(features, scores, rows);
        } else {
            for (Tree tree : trees) {
                tree.walk(features, scores, rows);
            }
        }
        softmax.apply(scores, rows);
    }

    /** The sum of the class's trees, before the softmax. */
    public float rawScore(int row, int classIndex) {
        return scores[classIndex][row];
    }

    @Override
    public int bestClass(int row) {
        return softmax.bestClass(row);
    }

    @Override
    public float confidence(int row) {
        return softmax.confidence(row);
    }

    private LaneScorer lanes(int rows) {
        if (lanes == null || (!vectorised && VectorWarmUp.TREES.isReady())) {
            vectorised = VectorWarmUp.TREES.isReady();
            lanes = new LaneScorer(ensemble.plan(), vectorised ? new VectorKernel() : new ScalarKernel());
        }
        if (!vectorised && !ensemble.votes()) {
            // A tree takes about a nanosecond a flow.
            VectorWarmUp.TREES.onScalarWork((long) rows * trees.length);
        }
        return lanes;
    }
}
