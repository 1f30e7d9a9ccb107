package io.flowtell.online;

import static io.flowtell.online.Pool.NONE;

import io.flowtell.inference.Forest;
import io.flowtell.inference.Predictor;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;

/**
 * The Hoeffding Adaptive Tree (Bifet and Gavaldà, 2009). Each split watches the mistakes below it. When they rise it grows an
 * alternate subtree, which takes its place once it is clearly better.
 */
final class AdaptiveTree implements Learner {
    private static final int LEAST_ROWS_TO_COMPARE = 300;

    /** An alternate that is no better by then makes way for a fresh one. */
    private static final int MOST_ROWS_TO_COMPARE = 20_000;

    /** ln(2 / delta), for a delta of 0.05. */
    private static final double SURPRISE = StrictMath.log(2 / 0.05);

    private final int features;
    private final Dice dice;
    private final HoeffdingTree tree;
    private final RowKeys rowKeys;
    private long drifts;

    AdaptiveTree(int features, long seed, long bytes) {
        this.features = features;
        dice = new Dice(seed);
        tree = new HoeffdingTree(Growth.plain(features, bytes), dice);
        rowKeys = new RowKeys(features);
    }

    @Override
    public int predict(float[] row) {
        return tree.labelOf(tree.leafOf(tree.root(), rowKeys.of(row)));
    }

    @Override
    public int testThenTrain(float[] row, int label) {
        Objects.checkIndex(label, MAX_LABELS);
        int[] keys = rowKeys.of(row);
        int predicted = tree.labelOf(tree.leafOf(tree.root(), keys));
        int node = tree.root();
        for (int depth = 0; !tree.isLeaf(node); depth++) {
            if (watch(node, depth, keys, label, predicted != label)) {
                return predicted;
            }
            node = tree.child(node, keys);
        }
        tree.learn(tree.leafOf(tree.root(), keys), keys, label, 1);
        return predicted;
    }

    @Override
    public void forget(int label) {
        tree.forget(label);
    }

    @Override
    public long drifts() {
        return drifts;
    }

    @Override
    public Predictor snapshot(int classCount) {
        return new Forest(classCount, features, List.of(tree.snapshot(1)));
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
        dice.write(out);
        out.writeLong(drifts);
        tree.write(out);
    }

    @Override
    public void read(ByteBuffer in) {
        dice.read(in);
        drifts = Checked.readTally(in);
        tree.read(in, true);
    }

    @Override
    public long bytes() {
        return tree.bytes();
    }

    /** Returns whether the split has been replaced by its alternate, which has learnt the row. */
    private boolean watch(int split, int depth, int[] keys, int label, boolean mistake) {
        Adwin own = tree.monitor(split);
        if (own.add(mistake) && tree.alternate(split) == NONE) {
            tree.beginAlternate(split);
        }
        if (tree.alternate(split) == NONE) {
            return false;
        }
        Adwin rival = tree.monitor(tree.alternate(split));
        rival.add(tree.learnInAlternate(split, depth, keys, label));
        if (Math.min(own.width(), rival.width()) < LEAST_ROWS_TO_COMPARE) {
            return false;
        }
        double error = own.errorRate();
        double bound = Math.sqrt(2 * error * (1 - error) * SURPRISE * (1.0 / own.width() + 1.0 / rival.width()));
        double lead = error - rival.errorRate();
        if (lead > bound) {
            tree.adoptAlternate(split);
            drifts++;
            return true;
        }
        if (-lead > bound || rival.width() > MOST_ROWS_TO_COMPARE) {
            tree.dropAlternate(split);
        }
        return false;
    }
}
