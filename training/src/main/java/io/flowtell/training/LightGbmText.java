package io.flowtell.training;

import io.flowtell.inference.MissingRule;
import io.flowtell.inference.Tree;
import io.flowtell.inference.TreeEnsemble;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the trees of a model that LightGBM saved as text: a header and then one section a tree, of {@code key=value}
 * lines. Trees take the classes in turn. A negative child is the complement of a leaf's index.
 */
public final class LightGbmText {
    private static final int CATEGORICAL = 1;
    private static final int DEFAULT_LEFT = 2;
    private static final int MISSING_TYPE_SHIFT = 2;
    private static final int MISSING_ZERO = 1;
    private static final int MISSING_NAN = 2;

    private final Map<String, String> section;

    private LightGbmText(Map<String, String> section) {
        this.section = section;
    }

    /** Throws {@link IllegalArgumentException} if the text is no such model, or has categorical splits. */
    public static TreeEnsemble parse(String text) {
        List<Map<String, String>> sections = new ArrayList<>(List.of(new HashMap<>()));
        text.lines().takeWhile(line -> !line.equals("end of trees")).forEach(line -> {
            if (line.startsWith("Tree=")) {
                sections.add(new HashMap<>());
            }
            int equals = line.indexOf('=');
            if (equals > 0) {
                sections.getLast().put(line.substring(0, equals), line.substring(equals + 1));
            }
        });
        LightGbmText header = new LightGbmText(sections.getFirst());
        int classes = header.ints("num_tree_per_iteration")[0];
        List<Tree> trees = new ArrayList<>();
        for (Map<String, String> section : sections.subList(1, sections.size())) {
            trees.add(new LightGbmText(section).tree(trees.size() % classes));
        }
        return new TreeEnsemble(classes, header.ints("max_feature_idx")[0] + 1, trees);
    }

    private Tree tree(int classIndex) {
        double[] values = doubles("leaf_value");
        if (values.length == 1) {
            return new Tree(classIndex, List.of(), new float[] {(float) values[0]});
        }
        PreOrder order = new PreOrder(values);
        order.visit(0);
        return new Tree(classIndex, Arrays.asList(order.splits), order.leafValues);
    }

    /** Renumbers one tree's splits in pre-order and its leaves from left to right. */
    private final class PreOrder {
        private final int[] features = ints("split_feature");
        private final double[] thresholds = doubles("threshold");
        private final int[] decisions = ints("decision_type");
        private final int[] left = ints("left_child");
        private final int[] right = ints("right_child");
        private final double[] values;
        private final Tree.Split[] splits;
        private final float[] leafValues;
        private int splitCount;
        private int leafCount;

        PreOrder(double[] values) {
            this.values = values;
            splits = new Tree.Split[values.length - 1];
            leafValues = new float[values.length];
        }

        /** Returns how many leaves lie below. */
        int visit(int child) {
            if (child < 0) {
                leafValues[leafCount++] = (float) values[~child];
                return 1;
            }
            int position = splitCount++;
            int leftLeaves = visit(left[child]);
            splits[position] = new Tree.Split(
                    features[child],
                    floor(thresholds[child]),
                    missing(decisions[child], thresholds[child]),
                    leftLeaves);
            return leftLeaves + visit(right[child]);
        }
    }

    private static MissingRule missing(int decision, double threshold) {
        if ((decision & CATEGORICAL) != 0) {
            throw new IllegalArgumentException("the model has categorical splits");
        }
        boolean left = (decision & DEFAULT_LEFT) != 0;
        return switch ((decision >> MISSING_TYPE_SHIFT) & 3) {
            case MISSING_ZERO -> left ? MissingRule.NAN_OR_ZERO_LEFT : MissingRule.NAN_OR_ZERO_RIGHT;
            case MISSING_NAN -> left ? MissingRule.NAN_LEFT : MissingRule.NAN_RIGHT;
            // Having met no missing value in training, LightGBM reads one as zero.
            default -> 0 <= threshold ? MissingRule.NAN_LEFT : MissingRule.NAN_RIGHT;
        };
    }

    /** The largest float that is not above the threshold: any float exceeds both or neither. */
    private static float floor(double threshold) {
        float nearest = (float) threshold;
        return nearest > threshold ? Math.nextDown(nearest) : nearest;
    }

    private int[] ints(String key) {
        return Arrays.stream(words(key)).mapToInt(Integer::parseInt).toArray();
    }

    private double[] doubles(String key) {
        return Arrays.stream(words(key))
                .mapToDouble(word -> Double.parseDouble(word.replace("inf", "Infinity")))
                .toArray();
    }

    private String[] words(String key) {
        String value = section.get(key);
        if (value == null) {
            throw new IllegalArgumentException("the model lacks " + key);
        }
        return value.split(" ", -1);
    }
}
