package io.flowtell.internal.inference;

import java.util.Arrays;

/** Takes groups of flows through all of a plan's trees with one kernel. Owned by one thread. */
final class LaneScorer {
    private final LanePlan plan;
    private final LaneKernel kernel;
    private final int[] bitOfRow;
    private final long[] sets;
    private final Descent descent;

    LaneScorer(LanePlan plan, LaneKernel kernel) {
        this.plan = plan;
        this.kernel = kernel;
        bitOfRow = new int[kernel.groupSize()];
        for (int row = 0; row < bitOfRow.length; row++) {
            bitOfRow[row] = kernel.bitOfRow(row);
        }
        sets = new long[plan.setCount * kernel.words()];
        Arrays.fill(sets, -1);
        descent = new Descent(plan.keyColumns);
    }

    /** Adds to the scores of the first rows. The score arrays must have room for whole groups. */
    void addScores(float[][] features, float[][] scores, int rows) {
        for (int row = 0; row < rows; row += bitOfRow.length) {
            int count = Math.min(bitOfRow.length, rows - row);
            evaluateConditions(features, row, count);
            descent.beginGroup(features, row, count);
            addTrees(scores, row, count);
        }
    }

    private void evaluateConditions(float[][] features, int firstRow, int rows) {
        Arrays.fill(sets, TreeBundle.NEVER * kernel.words(), sets.length, 0);
        for (FeatureConditions feature : plan.features) {
            feature.evaluate(features, firstRow, rows, bitOfRow, kernel.words(), sets);
        }
        kernel.beginGroup(sets);
    }

    private void addTrees(float[][] scores, int firstRow, int rows) {
        for (LanePlan.Step step : plan.steps) {
            TreeBundle bundle = step.bundle();
            FlatTree flat = step.flat();
            if (bundle != null) {
                kernel.addTrees(bundle, scores[step.classIndex()], firstRow, rows);
            } else if (flat != null) {
                descent.addTree(flat, scores, firstRow, rows);
            }
        }
    }
}
