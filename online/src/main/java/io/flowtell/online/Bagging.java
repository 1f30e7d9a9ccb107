package io.flowtell.online;

import io.flowtell.inference.Ballot;
import io.flowtell.inference.Forest;
import io.flowtell.inference.Predictor;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Online bagging (Oza, 2005): each member learns each row with a weight drawn from a Poisson distribution. With
 * {@link AdaptiveMember}s it is the Adaptive Random Forest (Gomes et al., 2017).
 */
final class Bagging implements Learner {
    private final int features;
    private final Dice dice;
    private final byte[] weights;
    private final Member[] members;
    private final RowKeys rowKeys;
    private final Ballot ballot = new Ballot(MAX_LABELS);
    private long drifts;

    private Bagging(int features, Dice dice, double meanWeight, int trees, IntFunction<Member> newMember) {
        this.features = features;
        this.dice = dice;
        weights = Dice.poisson(meanWeight);
        members = new Member[trees];
        Arrays.setAll(members, newMember);
        rowKeys = new RowKeys(features);
    }

    static Bagging oza(int features, int trees, long seed, long bytes) {
        Dice dice = new Dice(seed);
        Growth growth = Growth.plain(features, bytes / trees);
        return new Bagging(features, dice, 1, trees, _ -> new Member(growth, dice));
    }

    static Bagging adaptiveForest(int features, int trees, long seed, long bytes) {
        Dice dice = new Dice(seed);
        Growth growth = Growth.randomised(features, bytes / trees / 2);
        return new Bagging(features, dice, 6, trees, _ -> new AdaptiveMember(growth, dice));
    }

    @Override
    public int predict(float[] row) {
        return poll(rowKeys.of(row));
    }

    @Override
    public int testThenTrain(float[] row, int label) {
        Objects.checkIndex(label, MAX_LABELS);
        int[] keys = rowKeys.of(row);
        int predicted = poll(keys);
        for (Member member : members) {
            if (member.learn(keys, label, dice.draw(weights))) {
                drifts++;
            }
        }
        return predicted;
    }

    @Override
    public void forget(int label) {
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
        for (Member member : members) {
            member.write(out);
        }
    }

    @Override
    public void read(ByteBuffer in) {
        Checked.require(in.getInt() == members.length);
        dice.read(in);
        drifts = Checked.readTally(in);
        for (Member member : members) {
            member.read(in);
        }
    }

    @Override
    public long bytes() {
        return Stream.of(members).mapToLong(Member::bytes).sum();
    }

    private int poll(int[] keys) {
        ballot.clear();
        for (Member member : members) {
            member.vote(keys, ballot);
        }
        return ballot.winner();
    }
}
