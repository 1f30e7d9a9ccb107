package io.flowtell.internal.inference;

import static io.flowtell.internal.inference.TreeBundle.MAX_LEAVES;
import static io.flowtell.internal.inference.TreeBundle.TREES;
import static java.lang.Float.intBitsToFloat;

/** The {@link LaneKernel} in plain longs, 64 flows at a time. It needs no module and is fast within milliseconds. */
final class ScalarKernel implements LaneKernel {
    private static final long LOW_BIT_OF_EACH_BYTE = 0x0101010101010101L;

    /** For each run of eight rows and each tree, a leaf number a byte. */
    private final long[] leaves = new long[Byte.SIZE * TREES];

    private long[] at = {};

    @Override
    public int words() {
        return 1;
    }

    @Override
    public void beginGroup(long[] sets) {
        at = sets;
    }

    @Override
    public void addTrees(TreeBundle trees, float[] scores, int firstRow, int rows) {
        int runs = Math.ceilDiv(rows, Long.BYTES);
        descend(trees.splits, at);
        for (int tree = 0; tree < TREES; tree++) {
            numberLeaves(tree, trees.leafCount, runs);
        }
        for (int run = 0; run < runs; run++) {
            addEightRows(run, trees.leafBits, scores, firstRow + run * Long.BYTES);
        }
    }

    private static void descend(char[] splits, long[] at) {

        for (int split = 0; split < splits.length - 2; split += 3) {
            at[splits[split + 2]] = at[splits[split]] & at[splits[split + 1]];
        }
    }

    private void numberLeaves(int tree, int leafCount, int runs) {
        long bit0 = 0;
        long bit1 = 0;
        long bit2 = 0;
        long bit3 = 0;
        long bit4 = 0;
        for (int leaf = 0; leaf < leafCount; leaf += 4) {
            int set = leaf * TREES + tree;
            long three = at[set + 3 * TREES];
            long upper = at[set + 2 * TREES] | three;
            long any = at[set] | at[set + TREES] | upper;
            bit0 = (bit0 & ~any) | (at[set + TREES] & ~upper) | three;
            bit1 = (bit1 & ~any) | upper;
            bit2 = (bit2 & ~any) | (any & -(leaf >> 2 & 1));
            bit3 = (bit3 & ~any) | (any & -(leaf >> 3 & 1));
            bit4 |= any & -(leaf >> 4 & 1);
        }
        for (int run = 0; run < runs; run++) {
            leaves[run * TREES + tree] = (bit0 >>> run & LOW_BIT_OF_EACH_BYTE)
                    | (bit1 >>> run & LOW_BIT_OF_EACH_BYTE) << 1
                    | (bit2 >>> run & LOW_BIT_OF_EACH_BYTE) << 2
                    | (bit3 >>> run & LOW_BIT_OF_EACH_BYTE) << 3
                    | (bit4 >>> run & LOW_BIT_OF_EACH_BYTE) << 4;
        }
    }

    private void addEightRows(int run, int[] values, float[] scores, int firstRow) {
        long first = leaves[run * TREES];
        long second = leaves[run * TREES + 1];
        long third = leaves[run * TREES + 2];
        long fourth = leaves[run * TREES + 3];
        for (int row = 0; row < Long.BYTES; row++) {
            int shift = row * Byte.SIZE;
            scores[firstRow + row] = scores[firstRow + row]
                    + intBitsToFloat(values[(int) (first >>> shift) & (MAX_LEAVES - 1)])
                    + intBitsToFloat(values[((int) (second >>> shift) & (MAX_LEAVES - 1)) + MAX_LEAVES])
                    + intBitsToFloat(values[((int) (third >>> shift) & (MAX_LEAVES - 1)) + 2 * MAX_LEAVES])
                    + intBitsToFloat(values[((int) (fourth >>> shift) & (MAX_LEAVES - 1)) + 3 * MAX_LEAVES]);
        }
    }
}
