package io.flowtell.internal.training;

import io.flowtell.internal.encoder.Feature;
import java.io.IOException;
import java.util.List;

/** Boosted trees: a full classifier on the best of some feature sets, and a ladder of cheaper ones below it. */
public final class PoolMethod extends Method {
    private final List<FeatureSet> sets;
    private final PoolShape shape;

    /**
     * Given several sets, training chooses, and holds every member to the rule on host-dependent fields and long waits. A
     * single set is taken as the user's choice.
     */
    public PoolMethod(List<FeatureSet> sets, PoolShape shape) {
        this.sets = List.copyOf(sets);
        this.shape = shape;
    }

    @Override
    void checkMachine() throws IOException {
        LightGbmLibrary.load();
    }

    @Override
    List<Feature> features() {
        return sets.stream().flatMap(set -> set.features().stream()).toList();
    }

    @Override
    Learnt learn(Dataset data, CrossValidation validation, long seed, Progress progress) throws IOException {
        return new PoolSearch(sets, shape, data, validation, seed, progress).run();
    }
}
