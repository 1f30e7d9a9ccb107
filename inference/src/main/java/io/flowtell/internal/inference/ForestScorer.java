package io.flowtell.internal.inference;

import static io.flowtell.internal.inference.TreeScorer.MAX_GROUP;

/** Finds a group's leaves tree by tree, and then counts the votes row by row, so that its work hardly depends on the classes. */
final class ForestScorer extends BallotScorer {
    /** The trees as a {@link Descent} takes them. Immutable. */
    static final class Layout {
        private final KeyColumns columns;
        private final SharingTree[] trees;
        private final FlatTree[] flat;

        Layout(Forest forest) {
            columns = new KeyColumns(forest.featureCount());
            trees = forest.trees().toArray(new SharingTree[0]);
            flat = new FlatTree[trees.length];
            for (int tree = 0; tree < trees.length; tree++) {
                flat[tree] = new FlatTree(trees[tree].shape, columns);
            }
        }
    }

    private final Layout layout;
    private final Descent descent;

    /** By row of the group, then tree. */
    private final int[] leaves;

    ForestScorer(Forest forest, int capacity) {
        super(forest, capacity);
        layout = forest.layout();
        descent = new Descent(layout.columns);
        leaves = new int[MAX_GROUP * layout.trees.length];
    }

    @Override
    public void score(int rows) {
        for (int first = 0; first < rows; first += MAX_GROUP) {
            scoreGroup(first, Math.min(MAX_GROUP, rows - first));
        }
    }

    private void scoreGroup(int first, int rows) {
        descent.beginGroup(features(), first, rows);
        for (int tree = 0; tree < layout.trees.length; tree++) {
            findLeaves(tree, rows);
        }
        for (int row = 0; row < rows; row++) {
            countVotes(row);
            declare(first + row);
        }
    }

    private void findLeaves(int tree, int rows) {
        FlatTree flat = layout.flat[tree];
        descent.findLeaves(flat, rows);
        for (int row = 0; row < rows; row++) {
            leaves[row * layout.trees.length + tree] = descent.leafOf(flat, row);
        }
    }

    private void countVotes(int row) {
        SharingTree[] trees = layout.trees;
        ballot.clear();
        for (int tree = 0; tree < trees.length; tree++) {
            trees[tree].vote(leaves[row * trees.length + tree], ballot);
        }
    }
}
