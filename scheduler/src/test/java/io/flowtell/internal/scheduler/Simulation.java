package io.flowtell.internal.scheduler;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;

/** A queue and its workers in simulated time, steered by the real monitor and scheduler. A flow is one packet. */
final class Simulation {
    private static final double STEP_SECONDS = 0.01;
    private static final double RING_FLOWS_A_WORKER = 20_000;

    final List<Switch> switches = new ArrayList<>();
    final Scheduler scheduler;

    /** For each classifier, how many times its profiled time it really takes. */
    IntToDoubleFunction slowdown = _ -> 1;

    long memoryBytes = Pools.AMPLE;
    double dropped;

    private final LoadMonitor monitor;
    private long nowNs;
    private double offered;
    private double handled;
    private double queued;
    private double scoringNs;
    private double profiledNs;

    Simulation(int cores) {
        Policy policy = new Policy(Pools.LADDER, new Goal(Goal.Objective.F1, 0, Duration.ofSeconds(1)));
        scheduler = new Scheduler(policy, Conditions.ideal(0, cores, memoryBytes), 0);
        monitor = new LoadMonitor(3, cores, cores, sample());
    }

    /** @param rate flows a second, from the share of the time that has passed */
    Simulation run(double seconds, DoubleUnaryOperator rate) {
        for (double passed = 0; passed < seconds; passed += STEP_SECONDS) {
            step(rate.applyAsDouble(passed / seconds), true);
        }
        return this;
    }

    /** The workers get no processor for a while, and then report the wait as time spent scoring. */
    Simulation stall(double seconds, double rate) {
        for (double passed = 0; passed < seconds; passed += STEP_SECONDS) {
            step(rate, false);
        }
        scoringNs += seconds * 1e9;
        return this;
    }

    String classifier() {
        return scheduler.plan().combination().name();
    }

    private void step(double rate, boolean working) {
        Plan plan = scheduler.plan();
        Combination combination = plan.combination();
        double flowNs = combination.decisionNs() / combination.batchSize();
        double realNs = flowNs * slowdown.applyAsDouble(combination.classifier());
        offered += rate * STEP_SECONDS;
        queued += rate * STEP_SECONDS;
        double done = working ? Math.min(queued, plan.workers() * STEP_SECONDS * 1e9 / realNs) : 0;
        handled += done;
        scoringNs += done * realNs;
        profiledNs += done * flowNs;
        dropped += Math.max(0, queued - done - room());
        queued = Math.min(queued - done, room());
        nowNs += (long) (STEP_SECONDS * 1e9);

        monitor.add(sample(), plan);
        Switch change = scheduler.update(nowNs, monitor.conditions(memoryBytes));
        if (change != null) {
            switches.add(change);
        }
    }

    private double room() {
        return RING_FLOWS_A_WORKER * scheduler.plan().workers();
    }

    private Sample sample() {
        return new Sample(
                nowNs,
                (long) offered,
                (long) handled,
                (long) queued,
                queued / room(),
                (long) handled,
                0,
                (long) scoringNs,
                (long) profiledNs,
                0);
    }
}
