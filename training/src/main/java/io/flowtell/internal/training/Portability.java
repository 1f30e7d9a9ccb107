package io.flowtell.internal.training;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

/** The rule that demanding features must earn their place, since what they teach travels less well or comes later. */
final class Portability {
    /** In weighted F1. */
    static final double REQUIRED_GAIN = 0.02;

    private Portability() {}

    /**
     * The trials that earn what they ask for. Host-dependent fields must gain over every trial without them, and a wait for
     * more packets over every trial that asks for neither.
     */
    static List<Trial> earned(List<Trial> trials) {
        double bestPortable = bestF1(trials, set -> !set.dependsOnHost());
        double bestModest = bestF1(trials, set -> !set.dependsOnHost() && !set.waitsLong());
        return trials.stream()
                .filter(trial -> !trial.features().dependsOnHost() || trial.f1() >= bestPortable + REQUIRED_GAIN)
                .filter(trial -> !trial.features().waitsLong() || trial.f1() >= bestModest + REQUIRED_GAIN)
                .toList();
    }

    /** The first of the best among the {@link #earned}. */
    static Trial choose(List<Trial> trials) {
        return earned(trials).stream()
                .max(Comparator.comparingDouble(Trial::f1))
                .orElseThrow();
    }

    private static double bestF1(List<Trial> trials, Predicate<FeatureSet> among) {
        return trials.stream()
                .filter(trial -> among.test(trial.features()))
                .mapToDouble(Trial::f1)
                .max()
                .orElse(Double.NEGATIVE_INFINITY);
    }
}
