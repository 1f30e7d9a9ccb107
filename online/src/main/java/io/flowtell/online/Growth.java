package io.flowtell.online;

/**
 * How one tree grows.
 *
 * @param watched how many features a leaf may split on, drawn at random unless that is all of them
 * @param grace the weight that a leaf gathers between attempts to split
 * @param delta the chance of error in the Hoeffding bound
 * @param memory the weight at which a leaf halves its counts of labels
 * @param bytes the most that the tree may take
 */
record Growth(int features, int watched, int grace, double delta, int memory, long bytes) {
    private static final int MAX_WATCHED = 256;

    /** For a tree of a random forest, whose rows have a mean weight of 6. */
    static Growth randomised(int features, long bytes) {
        int watched = Math.min(features, 1 + (int) Math.round(Math.sqrt(features)));
        return new Growth(features, Math.min(watched, MAX_WATCHED), 50, 0.01, 4096, bytes);
    }

    static Growth plain(int features, long bytes) {
        return new Growth(features, Math.min(features, MAX_WATCHED), 50, 0.01, 1024, bytes);
    }

    /** How many records of so many ints fit in a percentage of the tree's bytes. */
    int fitting(int percent, int ints) {
        return (int) (bytes * percent / 100 / Integer.BYTES / ints);
    }
}
