package io.flowtell.internal.inference;

/** Takes the votes of a leaf, either to count them or to store them. */
public sealed interface Votes permits Ballot, SharingTree.Builder {
    void add(int classIndex, float vote);
}
