package io.flowtell.internal.inference;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** An ensemble as a {@link LaneScorer} takes it: the distinct conditions of its splits, and its trees in bundles. Immutable. */
final class LanePlan {
    private static final MissingRule[] RULES = MissingRule.values();

    final FeatureConditions[] features;
    final int setCount;
    final KeyColumns keyColumns;

    /** In the order in which they add to their class's score. */
    final Step[] steps;

    /** Either a bundle of one class's trees, or one tree that fits in none. */
    record Step(
            int classIndex,
            @Nullable TreeBundle bundle,
            @Nullable FlatTree flat) {}

    LanePlan(TreeEnsemble ensemble) {
        keyColumns = new KeyColumns(ensemble.featureCount());
        float[][] thresholds = thresholdsBySource(ensemble);
        FeatureConditions[] bySource = new FeatureConditions[thresholds.length];
        List<FeatureConditions> used = new ArrayList<>();
        int conditions = TreeBundle.NEVER + 1;
        for (int source = 0; source < thresholds.length; source++) {
            if (thresholds[source].length > 0) {
                bySource[source] = new FeatureConditions(
                        source / RULES.length, RULES[source % RULES.length], thresholds[source], conditions);
                used.add(bySource[source]);
                conditions += bySource[source].size();
            }
        }
        if (conditions <= TreeBundle.MAX_SETS) {
            features = used.toArray(new FeatureConditions[0]);
            setCount = conditions;
            steps = bundle(ensemble, split -> bySource[source(split)].numberOf(split.threshold()));
        } else {
            features = new FeatureConditions[0];
            setCount = TreeBundle.NEVER;
            steps = ensemble.trees().stream().map(tree -> alone(tree)).toArray(Step[]::new);
        }
    }

    private Step alone(Tree tree) {
        return new Step(tree.classIndex(), null, new FlatTree(tree, keyColumns));
    }

    private Step[] bundle(TreeEnsemble ensemble, ToIntFunction<Tree.Split> conditionOf) {
        List<Tree> trees = new ArrayList<>(ensemble.trees());
        trees.sort(Comparator.comparingInt(Tree::classIndex));
        List<Step> steps = new ArrayList<>();
        for (int start = 0, end = 0; start < trees.size(); start = end) {
            Tree first = trees.get(start);
            while (end < Math.min(trees.size(), start + TreeBundle.TREES)
                    && trees.get(end).classIndex() == first.classIndex()
                    && TreeBundle.fits(trees.get(end))) {
                end++;
            }
            steps.add(
                    end > start
                            ? new Step(first.classIndex(), new TreeBundle(trees.subList(start, end), conditionOf), null)
                            : alone(first));
            end = Math.max(end, start + 1);
        }
        return steps.toArray(new Step[0]);
    }

    /** Splits that differ in their rule for missing values share no condition, so a source is a feature and a rule. */
    static int source(int feature, MissingRule missing) {
        return feature * RULES.length + missing.ordinal();
    }

    private static int source(Tree.Split split) {
        return source(split.feature(), split.missing());
    }

    private static float[][] thresholdsBySource(TreeEnsemble ensemble) {
        float[][] thresholds = new float[ensemble.featureCount() * RULES.length][0];
        for (Tree tree : ensemble.trees()) {
            for (Tree.Split split : TreeBundle.fits(tree) ? tree.splits() : List.<Tree.Split>of()) {
                thresholds[source(split)] = with(thresholds[source(split)], split.threshold() + 0.0f);
            }
        }
        return thresholds;
    }

    private static float[] with(float[] sorted, float value) {
        int place = ~Arrays.binarySearch(sorted, value);
        if (place < 0) {
            return sorted;
        }
        float[] longer = Arrays.copyOf(sorted, sorted.length + 1);
        System.arraycopy(sorted, place, longer, place + 1, sorted.length - place);
        longer[place] = value;
        return longer;
    }
}
