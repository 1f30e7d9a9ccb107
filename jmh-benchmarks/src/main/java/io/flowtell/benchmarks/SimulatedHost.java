package io.flowtell.benchmarks;

import io.flowtell.internal.scheduler.Combination;
import io.flowtell.internal.scheduler.Conditions;
import io.flowtell.internal.scheduler.Margin;
import io.flowtell.internal.scheduler.Plan;
import io.flowtell.internal.scheduler.Policy;
import java.util.Optional;

/** The AC-DC paper's equations for one contender, on a host where classifying is the only work. Nothing is run. */
final class SimulatedHost {
    /** As many as the paper's host has threads. */
    static final int CORES = 64;

    private static final long AMPLE_BYTES = 1L << 40;

    private final Policy policy;

    SimulatedHost(Contender contender) {
        policy = new Policy(contender.profile(), contender.goal());
    }

    /** What one worker classifies in a second. */
    static double flowsPerSecond(Combination combination) {
        return combination.batchSize() * 1e9 / combination.decisionNs();
    }

    /** The scheduler's choice, unless that does not fit or does not keep up. */
    Optional<Plan> plan(double rate, long memoryBytes) {
        return Optional.of(policy.choose(Conditions.ideal(rate, CORES, memoryBytes), Margin.NONE))
                .filter(plan ->
                        plan.bytes() <= memoryBytes && plan.workers() * flowsPerSecond(plan.combination()) >= rate);
    }

    /** With no bound on memory. */
    Optional<Plan> plan(double rate) {
        return plan(rate, AMPLE_BYTES);
    }

    /** What it chooses when nothing binds. */
    Combination favourite() {
        return plan(0).orElseThrow().combination();
    }

    /** The least memory in which it keeps up; empty if the cores are too few. */
    Optional<Long> leastBytes(double rate) {
        return plan(rate).map(ample -> {
            long tooLittle = 0;
            long enough = ample.bytes();
            while (enough - tooLittle > 1) {
                long middle = (tooLittle + enough) / 2;
                if (plan(rate, middle).isPresent()) {
                    enough = middle;
                } else {
                    tooLittle = middle;
                }
            }
            return enough;
        });
    }
}
