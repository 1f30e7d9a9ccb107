package io.flowtell.inference;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An ensemble's small trees, laid out as {@link LaneKernel} reads them. Immutable. */
final class LanePlan {
    /** Leaf values of this many fit two 512-bit vectors. */
    static final int MAX_LEAVES = 32;

    /**
     * Ints for each split: its column, then its bin, its first leaf and the first leaf of its right subtree. The last
     * three fill all four bytes of their int, since an int can be broadcast to a vector straight from memory.
     */
    static final int NODE_INTS = 4;

    private static final int RULES = MissingRule.values().length;

    final FeatureBins[] bins;
    final int columnCount;

    /** For each tree; empty for one that is too large. */
    final int[][] nodes;

    /** For each tree, the bits of {@link #MAX_LEAVES} floats. */
    final int[][] leafValues;

    LanePlan(TreeEnsemble ensemble) {
        float[][] thresholds = thresholdsBySource(ensemble);
        FeatureBins[] binsBySource = new FeatureBins[thresholds.length];
        List<FeatureBins> used = new ArrayList<>();
        int columns = 0;
        for (int source = 0; source < thresholds.length; source++) {
            if (thresholds[source].length > 0) {
                MissingRule missing = MissingRule.values()[source % RULES];
                binsBySource[source] = new FeatureBins(source / RULES, missing, thresholds[source], columns);
                used.add(binsBySource[source]);
                columns += binsBySource[source].columnCount();
            }
        }
        bins = used.toArray(new FeatureBins[0]);
        columnCount = columns;
        List<Tree> trees = ensemble.trees();
        nodes = new int[trees.size()][0];
        leafValues = new int[trees.size()][MAX_LEAVES];
        for (int i = 0; i < trees.size(); i++) {
            if (fits(trees.get(i))) {
                nodes[i] = layOut(trees.get(i), binsBySource);
                float[] values = trees.get(i).leafValues();
                for (int leaf = 0; leaf < values.length; leaf++) {
                    leafValues[i][leaf] = Float.floatToRawIntBits(values[leaf]);
                }
            }
        }
    }

    static boolean fits(Tree tree) {
        return tree.leafCount() <= MAX_LEAVES;
    }

    /** Splits that differ in their rule for missing values cannot share a column, so a source is a feature and a rule. */
    private static int source(Tree.Split split) {
        return split.feature() * RULES + split.missing().ordinal();
    }

    private static float[][] thresholdsBySource(TreeEnsemble ensemble) {
        float[][] thresholds = new float[ensemble.featureCount() * RULES][0];
        for (Tree tree : ensemble.trees()) {
            for (Tree.Split split : fits(tree) ? tree.splits() : List.<Tree.Split>of()) {
                thresholds[source(split)] = with(thresholds[source(split)], split.threshold() + 0.0f);
            }
        }
        return thresholds;
    }

    private static float[] with(float[] sorted, float value) {
        int place = ~Arrays.binarySearch(sorted, value);
        if (place < 0) {
            return sorted;
        }
        float[] longer = Arrays.copyOf(sorted, sorted.length + 1);
        System.arraycopy(sorted, place, longer, place + 1, sorted.length - place);
        longer[place] = value;
        return longer;
    }

    private static int[] layOut(Tree tree, FeatureBins[] binsBySource) {
        List<Tree.Split> splits = tree.splits();
        int[] nodes = new int[splits.size() * NODE_INTS];
        for (int i = 0; i < splits.size(); i++) {
            Tree.Split split = splits.get(i);
            FeatureBins bins = binsBySource[source(split)];
            nodes[i * NODE_INTS] = bins.column(split.threshold());
            nodes[i * NODE_INTS + 1] = inEveryByte(bins.bin(split.threshold()));
            nodes[i * NODE_INTS + 2] = inEveryByte(tree.firstLeaf(i));
            nodes[i * NODE_INTS + 3] = inEveryByte(tree.firstLeaf(i) + split.leftLeaves());
        }
        return nodes;
    }

    private static int inEveryByte(int value) {
        return (value & 0xFF) * 0x01010101;
    }
}
