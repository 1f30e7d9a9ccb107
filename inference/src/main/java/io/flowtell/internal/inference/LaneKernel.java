package io.flowtell.internal.inference;

/**
 * Scores small trees for a whole group of flows at once, one flow a bit, without a branch that depends on a flow.
 *
 * <p>A set of flows is a run of {@link #words} longs. Every flow reaches a tree's first leaf. For each split, parents first,
 * the flows that reach its leftmost leaf and meet its condition also reach the leftmost leaf of its right subtree: one AND.
 * A flow's own leaf is the last that it reaches, since any further right lies behind a condition that it fails. That leaf's
 * number is worked out as five sets, one a bit, which are interleaved into one byte a flow, which selects the leaf's value.
 *
 * <p>A kernel has scratch space, and belongs to one thread.
 */
sealed interface LaneKernel permits ScalarKernel, VectorKernel {

    int words();

    /** How many flows one call scores. */
    default int groupSize() {
        return words() * Long.SIZE;
    }

    /**
     * Which bit of a set stands for a row of the group. Rows run across the set's bytes first and then across each byte's
     * bits, so that one shift brings a run of rows to the bottom of their bytes.
     */
    default int bitOfRow(int row) {
        int bytes = words() * Long.BYTES;
        return row % bytes * Byte.SIZE + row / bytes;
    }

    /** Starts on a group, given every flow for each leaf and then, for each condition, the flows that meet it. The kernel may write
     * to the leaves until the group is done. */
    void beginGroup(long[] sets);

    /** Adds each flow's leaf values to its score, tree by tree. Scores past {@code rows}, up to the group's size, may change. */
    void addTrees(TreeBundle trees, float[] scores, int firstRow, int rows);
}
