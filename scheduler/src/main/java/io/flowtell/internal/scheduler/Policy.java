package io.flowtell.internal.scheduler;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Algorithm 1 of AC-DC, as a pure function from conditions to a plan. Where the demands conflict, the least F1 comes first,
 * then memory, keeping up, latency, and last the objective.
 */
public final class Policy {
    private final double maxLatencyNs;

    /** Best first, by the profile alone: a passing slowdown must not reorder them. */
    private final List<Combination> ranked;

    public Policy(Profile profile, Goal goal) {
        maxLatencyNs = (double) goal.maxLatency().toNanos();
        // A worker that has caught up scores what it has, so a larger batch size delays no flow and absorbs bursts.
        Comparator<Combination> bestFirst = switch (goal.objective()) {
            case F1 ->
                Comparator.comparingInt(Combination::classifier)
                        .thenComparingInt(combination -> -combination.batchSize());
            case RATIO ->
                Comparator.comparingDouble(combination ->
                        -(Double.isNaN(combination.f1()) ? 1 : combination.f1()) / combination.decisionNs());
        };
        ranked = goal.narrow(profile).combinations().stream().sorted(bestFirst).toList();
    }

    /** If nothing fits the memory, the plan is the smallest there is. */
    public Plan choose(Conditions conditions, Margin margin) {
        double allowedStrain = margin.allowedStrain(leastStrain(conditions));
        Combination chosen = null;
        for (Combination candidate : ranked) {
            int workers = conditions.mostWorkers(candidate);
            if (workers == 0 || conditions.strain(candidate, workers) > allowedStrain) {
                continue;
            }
            if (chosen == null || conditions.latencyNs(candidate) < conditions.latencyNs(chosen)) {
                chosen = candidate;
            }
            if (isPrompt(candidate, conditions, margin)) {
                break;
            }
        }
        if (chosen == null) {
            return new Plan(
                    ranked.stream()
                            .min(Comparator.comparingLong(Combination::workerBytes))
                            .orElseThrow(),
                    1);
        }
        long workers = (long) Math.ceil(conditions.load(chosen) / margin.utilisation());
        return new Plan(chosen, Math.clamp(workers, 1, conditions.mostWorkers(chosen)));
    }

    /** The first demand that the plan fails, if any. */
    Switch.@Nullable Reason objection(Plan plan, Conditions conditions, Margin margin) {
        if (plan.bytes() > conditions.memoryBytes()) {
            return Switch.Reason.MEMORY;
        }
        if (conditions.strain(plan.combination(), plan.workers()) > margin.allowedStrain(leastStrain(conditions))) {
            return Switch.Reason.LOAD;
        }
        return isPrompt(plan.combination(), conditions, margin) ? null : Switch.Reason.LATENCY;
    }

    /** Whether the first serves the objective better, or as well with fewer workers. */
    boolean prefers(Plan plan, Plan other) {
        int order = ranked.indexOf(plan.combination()) - ranked.indexOf(other.combination());
        return order < 0 || (order == 0 && plan.workers() < other.workers());
    }

    /** Behind a queue, what counts is to clear it, and a smaller batch would only slow that. */
    private boolean isPrompt(Combination combination, Conditions conditions, Margin margin) {
        return conditions.lagging() || conditions.latencyNs(combination) <= maxLatencyNs * margin.utilisation();
    }

    private double leastStrain(Conditions conditions) {
        double least = Double.POSITIVE_INFINITY;
        for (Combination combination : ranked) {
            int workers = conditions.mostWorkers(combination);
            if (workers > 0) {
                least = Math.min(least, conditions.strain(combination, workers));
            }
        }
        return least;
    }
}
