package io.flowtell.internal.training;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/**
 * Deals each epoch's batches so that every class has the same share. A large class gives another sample in each epoch, so it is not
 * cut down to a tiny one's size for good, and a small one is repeated.
 */
final class BalancedBatches {
    static final int SIZE = 16;

    /** A few flows that came more often than this would be learnt by heart. */
    static final int MOST_REPEATS = 10;

    /** A batch costs as much as if all were as long as its longest, so this many batches' flows are sorted by length. */
    private static final int SORTED_TOGETHER = 16;

    private final List<List<Example>> byLabel;
    private final int share;
    private final Random random;

    BalancedBatches(Dataset training, long seed) {
        byLabel = training.byLabel();
        share = Math.ceilDiv(training.size(), byLabel.size());
        random = new Random(seed);
    }

    List<List<Example>> nextEpoch() {
        List<Example> drawn = new ArrayList<>();
        for (List<Example> flows : byLabel) {
            Collections.shuffle(flows, random);
            for (int i = 0; i < Math.min(share, MOST_REPEATS * flows.size()); i++) {
                drawn.add(flows.get(i % flows.size()));
            }
        }
        Collections.shuffle(drawn, random);
        Lists.partition(drawn, SORTED_TOGETHER * SIZE)
                .forEach(pool ->
                        pool.sort(Comparator.comparingInt(flow -> flow.values().steps())));
        List<List<Example>> batches = new ArrayList<>(Lists.partition(drawn, SIZE));
        Collections.shuffle(batches, random);
        return batches;
    }
}
