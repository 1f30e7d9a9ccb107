package io.flowtell.internal.inference;

/** A tree of any size as a {@link Descent} takes it: one array, in which a split names both of its children. Immutable. */
final class FlatTree {
    /** The places of a node's parts, from its start. The right child follows the left. */
    static final int THRESHOLD = 0;

    static final int COLUMN = 1;
    static final int CHILDREN = 2;

    private static final int WORDS = 4;

    final Tree tree;

    /** The splits, root first, and then the leaves. A child is the start of a node, and a leaf is both of its own children. */
    final int[] nodes;

    final int leavesStart;

    /** Adds the columns that the tree reads. */
    FlatTree(Tree tree, KeyColumns columns) {
        this.tree = tree;
        int count = tree.leafCount() - 1;
        leavesStart = count * WORDS;
        nodes = new int[leavesStart + tree.leafCount() * WORDS];
        if (count > 0) {
            link(0, 0, tree.leafCount());
        }
        for (int node = 0; node < count; node++) {
            layOut(node, columns);
        }
    }

    int leafAt(int start) {
        return (start - leavesStart) / WORDS;
    }

    private void layOut(int node, KeyColumns columns) {
        int at = node * WORDS;
        int firstLeaf = nodes[at + CHILDREN];
        int leaves = nodes[at + CHILDREN + 1];
        int left = tree.leftLeaves(node);
        nodes[at + THRESHOLD] = FloatKeys.key(tree.threshold(node));
        nodes[at + COLUMN] = columns.startOf(tree.feature(node), tree.missing(node));
        nodes[at + CHILDREN] = link(node + 1, firstLeaf, left);
        nodes[at + CHILDREN + 1] = link(node + left, firstLeaf + left, leaves - left);
    }

    /** Until a split is laid out, the places of its children hold the range of its leaves. */
    private int link(int node, int firstLeaf, int leaves) {
        if (leaves == 1) {
            int at = leavesStart + firstLeaf * WORDS;
            nodes[at + CHILDREN] = at;
            nodes[at + CHILDREN + 1] = at;
            return at;
        }
        nodes[node * WORDS + CHILDREN] = firstLeaf;
        nodes[node * WORDS + CHILDREN + 1] = leaves;
        return node * WORDS;
    }
}
