package io.flowtell.internal.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;

class LoadMonitorTest {
    private static final Plan PLAN = new Plan(Pools.LADDER.combinations().getFirst(), 1);

    /** A million packets a second, of which half are dropped; eight make a flow, and each takes the worker 400 ns. */
    @Test
    void seesTheWholeLoadWhilePacketsAreDropped() {
        LoadMonitor monitor = new LoadMonitor(3, 4, 4, sample(0));
        for (int tick = 1; tick <= 100; tick++) {
            monitor.add(sample(tick), PLAN);
        }

        Conditions conditions = monitor.conditions(Pools.AMPLE);

        assertThat(conditions.flowsPerSecond()).isCloseTo(125_000, withinPercentage(1));
        assertThat(conditions.packetLoad()).isCloseTo(0.4, withinPercentage(1));
        assertThat(conditions.cores()).isCloseTo(3.7, withinPercentage(1));
        assertThat(conditions.slowdown().applyAsDouble(0)).isCloseTo(2, withinPercentage(1));
        assertThat(conditions.slowdown().applyAsDouble(1)).as("never run").isCloseTo(2, withinPercentage(1));
        assertThat(monitor.scoringLoad()).isCloseTo(0.8, withinPercentage(1));
    }

    @Test
    void aQuietLinkHasNoLoad() {
        LoadMonitor monitor = new LoadMonitor(3, 4, 2, sample(0));
        monitor.add(sample(0), PLAN);

        Conditions conditions = monitor.conditions(Pools.AMPLE);

        assertThat(conditions.load(PLAN.combination())).isZero();
        assertThat(conditions.cores()).isEqualTo(2);
    }

    private static Sample sample(long tick) {
        long millisecond = tick * 1_000_000;
        return new Sample(
                10 * millisecond,
                tick * 10_000,
                tick * 5000,
                0,
                0,
                tick * 625,
                2 * millisecond,
                8 * millisecond,
                4 * millisecond,
                3 * millisecond);
    }
}
