package io.flowtell.internal.online;

import io.flowtell.internal.inference.Ballot;
import io.flowtell.internal.inference.Forest;
import io.flowtell.internal.inference.Predictor;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** One or more trees that vote. The kind of {@link Member}, and the weights that rows are learnt with, make the method. */
final class TreeLearner implements Learner {
    /**
     * Of consecutive rows with one label, only so many are shown to drift detectors. Flows come in bursts from one application,
     * and a burst of a hard label would pass for drift, and cost the trees all that they know of the others.
     */
    private static final int TELLING_ROWS_OF_RUN = 4;

    /** The part of a leaf's vote for its latest label. Chosen on captures of streaming and IoT traffic. */
    private static final float RECENCY = 0.7f;

    private final int features;
    private final Dice dice;
    private final byte[] weights;
    private final Member[] members;
    private final RowKeys rowKeys;
    private final Ballot ballot = new Ballot(MAX_LABELS);
    private long drifts;
    private int runLabel = NO_LABEL;
    private int repeats;

    private TreeLearner(int features, Dice dice, byte[] weights, int trees, IntFunction<Member> newMember) {
        this.features = features;
        this.dice = dice;
        this.weights = weights;
        members = new Member[trees];
        Arrays.setAll(members, newMember);
        rowKeys = new RowKeys(features);
    }

    /** The Hoeffding Adaptive Tree (Bifet and Gavaldà, 2009). */
    static TreeLearner adaptiveTree(int features, long seed, long bytes) {
        Dice dice = new Dice(seed);
        return new TreeLearner(
                features, dice, new byte[] {1}, 1, _ -> new BranchingMember(Growth.plain(features, bytes), dice));
    }

    /** Online bagging (Oza, 2005). */
    static TreeLearner oza(int features, int trees, long seed, long bytes) {
        Dice dice = new Dice(seed);
        Growth growth = Growth.plain(features, bytes / trees);
        return new TreeLearner(features, dice, Dice.poisson(1), trees, _ -> new Member(growth, dice));
    }

    /** The Adaptive Random Forest (Gomes et al., 2017). */
    static TreeLearner adaptiveForest(int features, int trees, long seed, long bytes) {
        Dice dice = new Dice(seed);
        Growth growth = Growth.randomised(features, bytes / trees / 2);
        return new TreeLearner(features, dice, Dice.poisson(6), trees, _ -> new AdaptiveMember(growth, dice));
    }

    @Override
    public int predict(float[] row) {
        return predict(row, RECENCY);
    }

    /** With a recency of 0, what a snapshot would say. */
    int predict(float[] row, float recency) {
        return poll(rowKeys.of(row), recency);
    }

    @Override
    public int testThenTrain(float[] row, int label) {
        Objects.checkIndex(label, MAX_LABELS);
        int[] keys = rowKeys.of(row);
        int predicted = poll(keys, RECENCY);
        repeats = label == runLabel ? Math.min(repeats + 1, TELLING_ROWS_OF_RUN) : 0;
        runLabel = label;
        for (Member member : members) {
            if (member.learn(keys, label, dice.draw(weights), repeats < TELLING_ROWS_OF_RUN)) {
                drifts++;
            }
        }
        return predicted;
    }

    @Override
    public void forget(int label) {
        runLabel = label == runLabel ? NO_LABEL : runLabel;
        for (Member member : members) {
            member.forget(label);
        }
    }

    @Override
    public long drifts() {
        return drifts;
    }

    @Override
    public Predictor snapshot(int classCount) {
        return new Forest(
                classCount, features, Stream.of(members).map(Member::snapshot).toList());
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
        out.writeInt(members.length);
        dice.write(out);
        out.writeLong(drifts);
        out.writeInt(runLabel);
        out.writeInt(repeats);
        for (Member member : members) {
            member.write(out);
        }
    }

    @Override
    public void read(ByteBuffer in) {
        Checked.require(in.getInt() == members.length);
        dice.read(in);
        drifts = Checked.readTally(in);
        runLabel = Checked.readInt(in, NO_LABEL, MAX_LABELS - 1);
        repeats = Checked.readInt(in, 0, TELLING_ROWS_OF_RUN);
        for (Member member : members) {
            member.read(in);
        }
    }

    @Override
    public long bytes() {
        return Stream.of(members).mapToLong(Member::bytes).sum();
    }

    private int poll(int[] keys, float recency) {
        ballot.clear();
        for (Member member : members) {
            member.vote(keys, recency, ballot);
        }
        return ballot.winner();
    }
}
