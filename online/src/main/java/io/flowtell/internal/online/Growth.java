package io.flowtell.internal.online;

/**
 * How one tree grows.
 *
 * @param watched how many features a leaf may split on, drawn at random unless that is all of them
 * @param grace the weight that a leaf gathers between attempts to split
 * @param bytes the most that the tree may take
 */
record Growth(int features, int watched, int grace, long bytes) {
    private static final int MAX_WATCHED = 256;

    /** Of a flow's first sizes only a few tell much, and a square root of them would often hold none. */
    private static final int ENOUGH_WATCHED = 8;

    /** For a tree of a random forest, whose rows have a mean weight of 6. */
    static Growth randomised(int features, long bytes) {
        int usual = (int) Math.round(Math.sqrt(features)) + 1;
        int watched = Math.max(usual, Math.min(Math.ceilDiv(features, 2), ENOUGH_WATCHED));
        return new Growth(features, Math.min(watched, Math.min(features, MAX_WATCHED)), 25, bytes);
    }

    static Growth plain(int features, long bytes) {
        return new Growth(features, Math.min(features, MAX_WATCHED), 12, bytes);
    }

    /** How many records of so many ints fit in a percentage of the tree's bytes. */
    int fitting(int percent, int ints) {
        return (int) (bytes * percent / 100 / Integer.BYTES / ints);
    }
}
