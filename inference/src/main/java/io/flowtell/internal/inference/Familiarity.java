package io.flowtell.internal.inference;

import java.util.List;

/**
 * What a classifier's training flows looked like. A flow that is too strange for the class that it was given is unknown.
 *
 * @param byClass one for each class
 * @param limits for each class, the most {@link Prototypes#strangeness} that a known flow has
 */
public record Familiarity(List<Axis> axes, List<Prototypes> byClass, List<Float> limits) {
    public static final int MAX_AXES = 32;

    /** Fitted to a profile in which most flows match an early point exactly. */
    private static final double NS_PER_AXIS = 4;

    public Familiarity {
        axes = List.copyOf(axes);
        byClass = List.copyOf(byClass);
        limits = List.copyOf(limits);
        boolean valid = axes.size() <= MAX_AXES && limits.size() == byClass.size();
        for (float limit : limits) {
            valid &= limit >= 0;
        }
        for (Prototypes prototypes : byClass) {
            valid &= prototypes.axes() == axes.size();
        }

        if (!valid) {
            throw new IllegalArgumentException("the test for unknown flows is out of range");
        }
    }

    double estimateNs(int rows) {
        return NS_PER_AXIS * axes.size() * rows;
    }
}
