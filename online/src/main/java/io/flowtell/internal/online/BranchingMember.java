package io.flowtell.internal.online;

import static io.flowtell.internal.online.Pool.NONE;

import java.nio.ByteBuffer;

/**
 * A Hoeffding Adaptive Tree. Each split watches the mistakes below it. When they rise it grows an alternate subtree, which
 * takes its place once it is clearly better.
 */
final class BranchingMember extends Member {
    private static final int LEAST_ROWS_TO_COMPARE = 300;

    /** An alternate that is no better by then makes way for a fresh one. */
    private static final int MOST_ROWS_TO_COMPARE = 20_000;

    /** ln(2 / delta), for a delta of 0.05. */
    private static final double SURPRISE = StrictMath.log(2 / 0.05);

    BranchingMember(Growth growth, Dice dice) {
        super(growth, dice);
    }

    @Override
    boolean learn(int[] keys, int label, int weight, boolean telling) {
        boolean mistake = tree.labelOf(leaf) != label;
        int node = tree.root();
        int depth = 0;
        for (; !tree.isLeaf(node); depth++) {
            if (telling && tree.monitor(node).add(mistake) && tree.alternate(node) == NONE) {
                tree.beginAlternate(node);
            }
            if (tree.alternate(node) != NONE) {
                boolean rivalMistake = tree.learnInAlternate(node, depth, keys, label);
                if (telling && adoptsAlternate(node, rivalMistake)) {
                    return true;
                }
            }
            node = tree.child(node, keys);
        }
        tree.learn(leaf, depth, keys, label, weight);
        return false;
    }

    @Override
    void read(ByteBuffer in) {
        tree.read(in, true);
    }

    /** Or else drops it if it has no prospects. */
    private boolean adoptsAlternate(int split, boolean rivalMistake) {
        Adwin own = tree.monitor(split);
        Adwin rival = tree.monitor(tree.alternate(split));
        rival.add(rivalMistake);
        if (Math.min(own.width(), rival.width()) < LEAST_ROWS_TO_COMPARE) {
            return false;
        }
        double error = own.errorRate();
        double bound = Math.sqrt(2 * error * (1 - error) * SURPRISE * (1.0 / own.width() + 1.0 / rival.width()));
        double lead = error - rival.errorRate();
        if (lead > bound) {
            tree.adoptAlternate(split);
        } else if (-lead > bound || rival.width() > MOST_ROWS_TO_COMPARE) {
            tree.dropAlternate(split);
        }
        return lead > bound;
    }
}
