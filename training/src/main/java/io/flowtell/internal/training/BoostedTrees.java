package io.flowtell.internal.training;

import io.flowtell.internal.inference.Tree;
import io.flowtell.internal.inference.TreeEnsemble;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The rounds of one boosting run, of which any first few make a predictor. Features are numbered as the trees first read
 * them, so those predictors share their trees, and serving neither encodes nor waits for a feature that no split reads.
 */
final class BoostedTrees {
    private final int classCount;
    private final List<Tree> trees = new ArrayList<>();
    private final List<Integer> columns;

    /** For each number of trees from 0, how many features they read. */
    private final int[] featuresRead;

    /** @param trainedOn the data set's column for each of the ensemble's features */
    BoostedTrees(TreeEnsemble ensemble, int[] trainedOn) {
        classCount = ensemble.classCount();
        featuresRead = new int[ensemble.trees().size() + 1];
        Map<Integer, Integer> featureOfColumn = new LinkedHashMap<>();
        for (Tree tree : ensemble.trees()) {
            List<Tree.Split> splits = new ArrayList<>();
            for (Tree.Split split : tree.splits()) {
                int feature = featureOfColumn.computeIfAbsent(trainedOn[split.feature()], _ -> featureOfColumn.size());
                splits.add(new Tree.Split(feature, split.threshold(), split.missing(), split.leftLeaves()));
            }
            trees.add(tree.withSplits(splits));
            featuresRead[trees.size()] = featureOfColumn.size();
        }
        columns = List.copyOf(featureOfColumn.keySet());
    }

    int rounds() {
        return trees.size() / classCount;
    }

    /** All rounds, if there are no more than that. */
    Fit first(int rounds) {
        return firstTrees(Math.min(rounds, rounds()) * classCount);
    }

    Fit all() {
        return firstTrees(trees.size());
    }

    private Fit firstTrees(int count) {
        return new Fit(
                new TreeEnsemble(classCount, featuresRead[count], trees.subList(0, count)),
                columns.subList(0, featuresRead[count]));
    }
}
