package io.flowtell.internal.training;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Deals a data set into parts that are held out in turn. Flows of one capture resemble each other for reasons that have
 * nothing to do with the application, so whole captures are held out. A class with a single capture can only be cut into
 * runs of time, and one with a single flow is never held out. If there is only one capture in all, only the last run is held
 * out, so that the model is validated on what came after its training.
 */
final class Folds extends Holdout {

    private static final int NEVER_HELD_OUT = -1;

    private final Dataset data;
    private final int[] foldOfExample;

    private final boolean oneCapture;

    Folds(Dataset data, long seed) {
        super(data);
        this.data = data;
        foldOfExample = new int[data.size()];

        List<Map<Integer, List<Integer>>> byLabelAndCapture = new ArrayList<>();
        data.labels().forEach(_ -> byLabelAndCapture.add(new LinkedHashMap<>()));
        for (int position = 0; position < data.size(); position++) {
            Example example = data.examples().get(position);

            byLabelAndCapture
                    .get(example.label())
                    .computeIfAbsent(example.capture(), _ -> new ArrayList<>())
                    .add(position);
        }
        oneCapture =
                data.examples().stream().mapToInt(Example::capture).distinct().count() == 1;
        Random random = new Random(seed);
        for (int label = 0; label < data.labels().size(); label++) {
            List<List<Integer>> captures =
                    new ArrayList<>(byLabelAndCapture.get(label).values());

            if (captures.size() == 1) {
                cutByTime(captures.getFirst());
            } else {
                Collections.shuffle(captures, random);
                dealWhole(captures, label);
            }
        }
    }

    @Override
    Dataset training(int fold) {
        return data.rows(position -> foldOfExample[position] != fold);
    }

    @Override
    Dataset heldOut(int fold) {
        return data.rows(position -> foldOfExample[position] == fold);
    }

    @Override
    String describe() {
        if (oneCapture) {
            return "the last quarter of each label's";
        }
        return "in "
                + (IntStream.range(0, data.labels().size()).anyMatch(label -> captures(label) > 1)
                        ? "captures"
                        : "runs of time")
                + " held out in turn";
    }

    /** A padded copy goes where its original does. */
    private void cutByTime(List<Integer> positions) {
        long originals = positions.stream()
                .filter(position -> !data.examples().get(position).padded())
                .count();
        long original = -1;
        for (int position : positions) {
            original += data.examples().get(position).padded() ? 0 : 1;
            int run = (int) (original * COUNT / originals);
            boolean last = run == COUNT - 1 || original == originals - 1;
            foldOfExample[position] = originals == 1 || (oneCapture && !last) ? NEVER_HELD_OUT : oneCapture ? 0 : run;
        }
    }

    /** Each goes to the fold that has least of the class so far. Classes start at different folds, to even them out. */
    private void dealWhole(List<List<Integer>> captures, int label) {
        long[] flows = new long[COUNT];
        for (List<Integer> capture : captures) {
            int emptiest = label % COUNT;
            for (int step = 1; step < COUNT; step++) {
                int fold = (label + step) % COUNT;
                emptiest = flows[fold] < flows[emptiest] ? fold : emptiest;
            }
            flows[emptiest] += capture.size();
            for (int position : capture) {
                foldOfExample[position] = emptiest;
            }
        }
    }
}
