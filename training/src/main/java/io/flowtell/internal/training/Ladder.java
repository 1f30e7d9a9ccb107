package io.flowtell.internal.training;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Picks the trials worth serving: steps down from the full classifier, none beaten on both F1 and cost. */
final class Ladder {
    static final int MAX_STEPS = 15;

    /** A step must be this many times cheaper than the one above, or switching to it would relieve nothing. */
    private static final double LEAST_SAVING = 1.1;

    /** Of trials whose F1 differs by less, only the cheapest is of use. */
    private static final double SAME_F1 = 0.002;

    /** Below this share of the full classifier's F1, verdicts mislead more than they help. */
    private static final double LEAST_SHARE_OF_F1 = 0.5;

    private Ladder() {}

    /** The full classifier whatever it scores, then others by falling cost and F1. */
    static List<Trial> below(Trial full, List<Trial> trials) {
        List<Trial> useful = trials.stream()
                .filter(trial -> !trial.result().fields().isEmpty() && trial.f1() >= full.f1() * LEAST_SHARE_OF_F1)
                .toList();
        double leastNs = useful.stream().mapToDouble(Trial::costNs).min().orElse(full.costNs());
        double saving = Math.max(LEAST_SAVING, StrictMath.pow(full.costNs() / leastNs, 1.0 / (MAX_STEPS - 1)));
        List<Trial> steps = new ArrayList<>();
        Optional<Trial> step = Optional.of(full);
        while (step.isPresent() && steps.size() < MAX_STEPS) {
            steps.add(step.get());
            step = bestWithin(step.get().costNs() / saving, useful);
        }
        return steps;
    }

    private static Optional<Trial> bestWithin(double costNs, List<Trial> trials) {
        List<Trial> affordable =
                trials.stream().filter(trial -> trial.costNs() <= costNs).toList();
        double bestF1 = affordable.stream().mapToDouble(Trial::f1).max().orElse(0);
        return affordable.stream()
                .filter(trial -> trial.f1() > bestF1 - SAME_F1)
                .min(Comparator.comparingDouble(Trial::costNs).thenComparingDouble(trial -> -trial.f1()));
    }
}
