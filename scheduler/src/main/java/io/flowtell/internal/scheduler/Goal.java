package io.flowtell.internal.scheduler;

import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.Model;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * What the operator wants of the scheduler.
 *
 * @param minF1 no classifier below it is used, even if packets are dropped for that; if none reaches it, the one that comes nearest is used
 * @param maxLatency from a flow's last needed packet to its verdict
 */
public record Goal(Objective objective, double minF1, Duration maxLatency) {
    public static final Goal DEFAULT = new Goal(Objective.F1, 0, Duration.ofMillis(10));

    /** What is best among the plans that keep up. */
    public enum Objective {
        /** The classifier that comes first in the pool, which is ordered by F1. */
        F1,
        /** The highest F1 over time to decision, as in the AC-DC paper. */
        RATIO
    }

    public Goal {
        if (!(minF1 >= 0 && minF1 <= 1)) {
            throw new IllegalArgumentException("the least F1 must be from 0 to 1");
        }
        if (!maxLatency.isPositive()) {
            throw new IllegalArgumentException("the latency must be more than 0");
        }
    }

    /** The model with only the classifiers that may be used. */
    public Model narrow(Model model) {
        double highestF1 = 0;
        for (Classifier classifier : model.classifiers()) {
            highestF1 = Math.max(highestF1, classifier.f1());
        }
        List<Classifier> allowed = new ArrayList<>();
        for (Classifier classifier : model.classifiers()) {
            if (allows(classifier.f1(), highestF1)) {
                allowed.add(classifier);
            }
        }
        return new Model(model.labels(), model.rules(), model.knowsPartialFlows(), allowed, model.validation());
    }

    /** The same for a profile, whose classifiers keep their numbers. */
    public Profile narrow(Profile profile) {
        double highestF1 = profile.combinations().stream()
                .mapToDouble(Combination::f1)
                .max()
                .orElseThrow();
        return profile.where(combination -> allows(combination.f1(), highestF1));
    }

    private boolean allows(double f1, double highestF1) {
        return Double.isNaN(highestF1) || f1 >= Math.min(minF1, highestF1);
    }
}
