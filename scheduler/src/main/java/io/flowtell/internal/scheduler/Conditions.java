package io.flowtell.internal.scheduler;

import java.util.function.IntToDoubleFunction;

/**
 * The load on a pipeline and the means that it has, at one moment.
 *
 * @param packetLoad how many workers the flow tables and sinks keep busy, whatever the classifier
 * @param cores what the workers may use; a part of a core still takes a whole worker
 * @param memoryBytes what the workers may use
 * @param slowdown for each classifier, how many times its profiled time it takes now
 * @param lagging whether packets are queueing up
 */
public record Conditions(
        double flowsPerSecond,
        double packetLoad,
        double cores,
        long memoryBytes,
        IntToDoubleFunction slowdown,
        boolean lagging) {
    /** As the AC-DC paper has them: the profile is exact, and classifying is the only work. */
    public static Conditions ideal(double flowsPerSecond, double cores, long memoryBytes) {
        return new Conditions(flowsPerSecond, 0, cores, memoryBytes, _ -> 1, false);
    }

    double decisionNs(Combination combination) {
        return combination.decisionNs() * slowdown.applyAsDouble(combination.classifier());
    }

    /** A flow may wait for the batch before its own. */
    double latencyNs(Combination combination) {
        return 2 * decisionNs(combination);
    }

    /** How many workers it keeps busy: equation 1 of AC-DC before its rounding, plus the work on packets. */
    double load(Combination combination) {
        return decisionNs(combination) * flowsPerSecond / (combination.batchSize() * 1e9) + packetLoad;
    }

    /** The share of their time that the plan's workers need. */
    double strain(Combination combination, int workers) {
        return load(combination) / Math.min(workers, cores);
    }

    /** As many as the cores and, by equation 2, the memory allow; perhaps none. */
    int mostWorkers(Combination combination) {
        return (int) Math.min((long) Math.ceil(cores), memoryBytes / combination.workerBytes());
    }
}
