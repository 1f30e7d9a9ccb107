package io.flowtell.internal.inference;

import java.util.Arrays;

/** Lets the rows that lie nearest to a given one vote, for a learner and for its {@link Neighbours}. Owned by one thread. */
public final class NeighbourSearch {
    /** No {@link #position} is further from 0. */
    public static final float FURTHEST = 129;

    /** Keeps distances finite. */
    public static final float MAX_SCALE = 1e15f;

    /** Rows at no distance outvote all others, by a finite margin. */
    private static final float LEAST_DISTANCE = 1e-4f;

    private final float[] distances;
    private final float[] nearestDistances;
    private final int[] nearest;
    private int found;

    /** Finds so many voters among at most so many rows. */
    public NeighbourSearch(int voters, int capacity) {
        distances = new float[capacity];
        nearestDistances = new float[voters];
        nearest = new int[voters];
    }

    /** The value itself from -1 to 1, and beyond that 1 + log2 |value| with its sign. NaN counts as -1. */
    public static float position(float value) {
        float size = Math.abs(value);
        if (size > 1) {
            return Math.copySign(1 + Prototypes.distance(size, 1), value);
        }
        return Float.isNaN(value) ? -1 : value;
    }

    /** Begins a search among so many rows. */
    public void begin(int size) {
        Arrays.fill(distances, 0, size, 0);
        found = 0;
    }

    /** Adds one feature's part of every row's distance. The JIT compiler makes vector code of it. */
    public void measure(float[] positions, int size, float value, float scale) {
        if (scale == 0) {
            return;
        }
        float position = position(value);
        float[] sums = distances;
        for (int row = 0; row < size; row++) {
            sums[row] += Math.abs(positions[row] - position) * scale;
        }
    }

    /** Considers a range of rows, last first. Of rows that are equally near, the first to be considered wins. */
    public void consider(int from, int to) {
        float limit = limit();
        for (int row = to - 1; row >= from; row--) {
            if (distances[row] < limit) {
                admit(row);
                limit = limit();
            }
        }
    }

    /** Each voter has the inverse of its distance. */
    public void vote(int[] classes, Ballot ballot) {
        ballot.clear();
        for (int rank = 0; rank < found; rank++) {
            ballot.add(classes[nearest[rank]], 1 / (nearestDistances[rank] + LEAST_DISTANCE));
        }
    }

    private float limit() {
        return found < nearest.length ? Float.POSITIVE_INFINITY : nearestDistances[found - 1];
    }

    private void admit(int row) {
        found = Math.min(found + 1, nearest.length);
        int rank = found - 1;
        for (; rank > 0 && nearestDistances[rank - 1] > distances[row]; rank--) {
            nearestDistances[rank] = nearestDistances[rank - 1];
            nearest[rank] = nearest[rank - 1];
        }
        nearestDistances[rank] = distances[row];
        nearest[rank] = row;
    }
}
