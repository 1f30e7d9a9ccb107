package io.flowtell.inference;

import java.util.List;

/**
 * A regression tree whose leaf value adds to one class's score. Splits are in pre-order and leaves are numbered from left
 * to right, so the size of each left subtree is all the structure there is. Immutable.
 */
public final class Tree {
    /**
     * Sends a flow right if its feature exceeds the threshold.
     *
     * @param leftLeaves how many leaves the left subtree has
     */
    public record Split(int feature, float threshold, MissingRule missing, int leftLeaves) {}

    private final int classIndex;
    private final Split[] splits;
    private final float[] leafValues;

    /** @throws IllegalArgumentException if these make no tree */
    public Tree(int classIndex, List<Split> splits, float[] leafValues) {
        this.classIndex = classIndex;
        this.splits = splits.toArray(new Split[0]);
        this.leafValues = leafValues.clone();
        if (leafValues.length != this.splits.length + 1) {
            throw new IllegalArgumentException("a tree's leaves do not match its splits");
        }
        for (float value : leafValues) {
            if (!Float.isFinite(value)) {
                throw new IllegalArgumentException("a leaf has no finite value");
            }
        }
        checkShape(this.splits);
    }

    public int classIndex() {
        return classIndex;
    }

    public List<Split> splits() {
        return List.of(splits);
    }

    public int leafCount() {
        return leafValues.length;
    }

    public float[] leafValues() {
        return leafValues.clone();
    }

    /** Adds each row's leaf value to its score, by the plain walk from the root over {@code features[feature][row]}. */
    void walk(float[][] features, float[] scores, int firstRow, int rows) {
        for (int row = firstRow; row < firstRow + rows; row++) {
            scores[row] += evaluate(features, row);
        }
    }

    private float evaluate(float[][] features, int row) {
        int node = 0;
        int leaf = 0;
        int leaves = leafValues.length;
        while (leaves > 1) {
            Split split = splits[node];
            float value = features[split.feature][row];
            if (split.missing.isMissing(value) ? split.missing.goesRight() : value > split.threshold) {
                node += split.leftLeaves;
                leaf += split.leftLeaves;
                leaves -= split.leftLeaves;
            } else {
                node++;
                leaves = split.leftLeaves;
            }
        }
        return leafValues[leaf];
    }

    private static void checkShape(Split[] splits) {
        int[] leafCounts = new int[splits.length + 1];
        leafCounts[0] = splits.length + 1;
        for (int node = 0; node < splits.length; node++) {
            int left = splits[node].leftLeaves;
            int right = leafCounts[node] - left;
            if (left < 1 || right < 1 || Float.isNaN(splits[node].threshold)) {
                throw new IllegalArgumentException("a split does not divide its leaves");
            }
            if (left > 1) {

                leafCounts[node + 1] = left;
            }
            if (right > 1) {

                leafCounts[node + left] = right;
            }
        }
    }
}
