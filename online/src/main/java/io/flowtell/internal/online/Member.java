package io.flowtell.internal.online;

import io.flowtell.internal.inference.Ballot;
import io.flowtell.internal.inference.SharingTree;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;

/** One tree of a {@link TreeLearner}, with a full say in its vote. */
sealed class Member permits AdaptiveMember, BranchingMember {
    HoeffdingTree tree;

    /** Where the row of the last {@link #vote} came to. */
    int leaf;

    Member(Growth growth, Dice dice) {
        tree = new HoeffdingTree(growth, dice);
    }

    final void vote(int[] keys, float recency, Ballot ballot) {
        leaf = tree.leafOf(tree.root(), keys);
        tree.vote(leaf, say(), recency, ballot);
    }

    final SharingTree snapshot() {
        return tree.snapshot(say());
    }

    /** Above 0, and at most 1. */
    float say() {
        return 1;
    }

    /**
     * Learns the row that it has just voted on, and returns whether that made it replace its tree or a branch.
     *
     * @param telling whether the row counts as evidence of drift
     */
    boolean learn(int[] keys, int label, int weight, boolean telling) {
        if (weight > 0) {
            tree.learn(leaf, keys, label, weight);
        }
        return false;
    }

    void forget(int label) {
        tree.forget(label);
    }

    long bytes() {
        return tree.bytes();
    }

    void write(DataOutputStream out) throws IOException {
        tree.write(out);
    }

    void read(ByteBuffer in) {
        tree.read(in, false);
    }
}
