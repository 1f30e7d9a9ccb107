package io.flowtell.internal.online;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * One tree of an Adaptive Random Forest, whose say is its accuracy. A warning that its mistakes are rising starts a background
 * tree, which takes its place when the rise is certain.
 */
final class AdaptiveMember extends Member {
    private static final double WARNING_DELTA = 1e-4;
    private static final double DRIFT_DELTA = 1e-5;

    private final Adwin warning = new Adwin(WARNING_DELTA);
    private final Adwin drift = new Adwin(DRIFT_DELTA);

    /** Empty unless {@link #warned}. */
    private HoeffdingTree background;

    private boolean warned;
    private long rows;
    private long hits;

    AdaptiveMember(Growth growth, Dice dice) {
        super(growth, dice);
        background = new HoeffdingTree(growth, dice);
    }

    @Override
    float say() {
        return (float) (hits + 1) / (rows + 1);
    }

    @Override
    boolean learn(int[] keys, int label, int weight, boolean telling) {
        boolean mistake = tree.labelOf(leaf) != label;
        rows++;
        hits += mistake ? 0 : 1;
        super.learn(keys, label, weight, telling);
        boolean warns = telling && warning.add(mistake);
        boolean drifted = telling && drift.add(mistake);
        if (warns && !drifted) {
            background.clear();
            warning.clear();
            warned = true;
        }
        if ((warned || drifted) && weight > 0) {
            background.learn(background.leafOf(background.root(), keys), keys, label, weight);
        }
        if (drifted) {
            replaceTree();
        }
        return drifted;
    }

    @Override
    void forget(int label) {
        super.forget(label);
        background.forget(label);
    }

    @Override
    long bytes() {
        return super.bytes() + background.bytes() + 2 * Adwin.BYTES;
    }

    @Override
    void write(DataOutputStream out) throws IOException {
        super.write(out);
        background.write(out);
        warning.write(out);
        drift.write(out);
        out.writeBoolean(warned);
        out.writeLong(rows);
        out.writeLong(hits);
    }

    @Override
    void read(ByteBuffer in) {
        super.read(in);
        background.read(in, false);
        warning.read(in);
        drift.read(in);
        warned = Checked.readFlag(in);
        rows = Checked.readTally(in);
        hits = Checked.readTally(in);
        Checked.require(hits <= rows);
    }

    private void replaceTree() {
        HoeffdingTree old = tree;
        tree = background;
        background = old;
        background.clear();
        warning.clear();
        drift.clear();
        warned = false;
        rows = 0;
        hits = 0;
    }
}
