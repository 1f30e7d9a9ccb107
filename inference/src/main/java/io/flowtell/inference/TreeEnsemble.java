package io.flowtell.inference;

import java.util.List;

/** Boosted trees. A class's score is the sum of its trees' leaves, and the softmax of the scores gives probabilities. */
public record TreeEnsemble(int classCount, int featureCount, List<Tree> trees) {
    public TreeEnsemble {
        trees = List.copyOf(trees);
        for (Tree tree : trees) {
            if (tree.classIndex() < 0 || tree.classIndex() >= classCount) {
                throw new IllegalArgumentException("a tree scores a class that the model lacks");
            }
            for (Tree.Split split : tree.splits()) {
                if (split.feature() < 0 || split.feature() >= featureCount) {
                    throw new IllegalArgumentException("a tree reads a feature that the model lacks");
                }
            }
        }
    }
}
