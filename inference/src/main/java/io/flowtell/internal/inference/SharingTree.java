package io.flowtell.internal.inference;

import java.util.Arrays;

/** A tree each of whose leaves shares a vote among a few classes. Immutable. */
public final class SharingTree {
    /** Its leaves' values are not used. */
    final Tree shape;

    /** For each leaf, where its votes end. They begin where those of the leaf before end. */
    final int[] ends;

    final int[] classes;
    final float[] votes;

    private int classesNeeded;

    /** Keeps the arrays. */
    SharingTree(int[] splitWords, int[] ends, int[] classes, float[] votes) {
        shape = new Tree(0, splitWords, new float[ends.length], new int[0]);
        this.ends = ends;
        this.classes = classes;
        this.votes = votes;
        if (ends[ends.length - 1] != votes.length || classes.length != votes.length) {
            throw new IllegalArgumentException("a tree's votes do not match its leaves");
        }
        for (int leaf = 0; leaf < ends.length; leaf++) {
            admitLeaf(leaf);
        }
    }

    public int leafCount() {
        return ends.length;
    }

    int classesNeeded() {
        return classesNeeded;
    }

    void vote(int leaf, Ballot ballot) {
        for (int at = start(leaf); at < ends[leaf]; at++) {
            ballot.add(classes[at], votes[at]);
        }
    }

    private int start(int leaf) {
        return leaf == 0 ? 0 : ends[leaf - 1];
    }

    private void admitLeaf(int leaf) {
        if (ends[leaf] < start(leaf) || ends[leaf] > votes.length) {
            throw new IllegalArgumentException("a leaf's votes are out of order");
        }
        for (int at = start(leaf); at < ends[leaf]; at++) {
            if (!(votes[at] > 0 && votes[at] <= 1)) {
                throw new IllegalArgumentException("a leaf's vote is out of range");
            }
            classesNeeded = Math.max(classesNeeded, Tree.countNeededFor(classes[at]));
        }
    }

    /** Takes a tree in pre-order. */
    public static final class Builder implements Votes {
        private final int[] words;
        private final int[] ends;
        private final int[] classes;
        private final float[] votes;
        private int splitCount;
        private int leafCount;
        private int voteCount;

        public Builder(int mostLeaves, int mostVotes) {
            words = new int[(mostLeaves - 1) * Tree.SPLIT_WORDS];
            ends = new int[mostLeaves];
            classes = new int[mostVotes];
            votes = new float[mostVotes];
        }

        /** Adds a split that sends NaN left, and returns what {@link #endLeftSide} needs. */
        public int beginSplit(int feature, float threshold) {
            Tree.putSplit(words, splitCount, feature, threshold, MissingRule.NAN_LEFT, leafCount);
            return splitCount++;
        }

        public void endLeftSide(int split) {
            // Until now this held the number of leaves before the split.
            int leftLeaves = (split + 1) * Tree.SPLIT_WORDS - 1;
            words[leftLeaves] = leafCount - words[leftLeaves];
        }

        /** Takes a vote above 0, and at most 1. */
        @Override
        public void add(int classIndex, float vote) {
            classes[voteCount] = classIndex;
            votes[voteCount++] = vote;
        }

        public void endLeaf() {
            ends[leafCount++] = voteCount;
        }

        /** Throws an {@link IllegalArgumentException} if the calls made no tree. */
        public SharingTree build() {
            return new SharingTree(
                    Arrays.copyOf(words, splitCount * Tree.SPLIT_WORDS),
                    Arrays.copyOf(ends, leafCount),
                    Arrays.copyOf(classes, voteCount),
                    Arrays.copyOf(votes, voteCount));
        }
    }
}
