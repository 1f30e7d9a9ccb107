package io.flowtell.internal.inference;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Boosted trees. A class's score is the sum of its trees' leaves, and the softmax of the scores gives probabilities. */
public final class TreeEnsemble implements Predictor {
    // Fitted to profiles of the vector kernel at 512 bits.
    private static final double WALK_NS_PER_LEVEL = 2.5;
    private static final double GROUP_NS_PER_LEAF = 0.9;
    private static final double GROUP_NS_PER_FEATURE = 30;
    private static final double ROW_NS_PER_TREE = 0.03;
    private static final double ROW_NS_PER_FEATURE = 2;
    private static final double ROW_NS_PER_CLASS = 1;

    // Fitted to voting trees of 500 to 20,000 leaves, which are deeper than balanced ones and miss the cache.
    private static final double DESCENT_NS_PER_LEVEL = 3.5;
    private static final double LARGE_WALK_NS_PER_LEVEL = 10;

    private final int classCount;
    private final int featureCount;
    private final List<Tree> trees;
    private @Nullable LanePlan plan;

    public TreeEnsemble(int classCount, int featureCount, List<Tree> trees) {
        this.classCount = classCount;
        this.featureCount = featureCount;
        this.trees = List.copyOf(trees);
        for (Tree tree : trees) {
            if (tree.classesNeeded() > classCount) {
                throw new IllegalArgumentException("a tree scores a class that the model lacks");
            }
            if (tree.featuresNeeded() > featureCount) {
                throw new IllegalArgumentException("a tree reads a feature that the model lacks");
            }
            if (tree.votes() != votes()) {
                throw new IllegalArgumentException("voting trees are mixed with others");
            }
        }
    }

    /** Whether its trees are voting trees. Either all are or none. */
    public boolean votes() {
        return !trees.isEmpty() && trees.getFirst().votes();
    }

    @Override
    public int classCount() {
        return classCount;
    }

    @Override
    public int featureCount() {
        return featureCount;
    }

    public List<Tree> trees() {
        return trees;
    }

    @Override
    public Scorer newScorer(int capacity) {
        return new TreeScorer(this, capacity);
    }

    @Override
    public double estimateNs(int rows) {
        boolean inLanes = rows >= TreeScorer.MIN_LANE_ROWS;
        double groupNs = inLanes ? featureCount * GROUP_NS_PER_FEATURE : 0;
        double rowNs = classCount * ROW_NS_PER_CLASS + (inLanes ? featureCount * ROW_NS_PER_FEATURE : 0);
        for (Tree tree : trees) {
            if (inLanes && TreeBundle.fits(tree)) {
                groupNs += tree.leafCount() * GROUP_NS_PER_LEAF;
                rowNs += ROW_NS_PER_TREE;
            } else {
                double levelNs = inLanes
                        ? DESCENT_NS_PER_LEVEL
                        : tree.leafCount() > TreeBundle.MAX_LEAVES ? LARGE_WALK_NS_PER_LEVEL : WALK_NS_PER_LEVEL;
                rowNs += (Integer.SIZE + 1 - Integer.numberOfLeadingZeros(tree.leafCount())) * levelNs;
            }
        }
        return Math.ceilDiv(rows, TreeScorer.MAX_GROUP) * groupNs + rows * rowNs;
    }

    @Override
    public long estimateBytes(int capacity) {
        return TreeScorer.estimateBytes(this, capacity);
    }

    /** Laid out at the first call, for all scorers. */
    synchronized LanePlan plan() {
        if (plan == null) {
            plan = new LanePlan(this);
        }
        return plan;
    }
}
