package io.flowtell.internal.scheduler;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** On each core the best classifier takes 50,000 flows a second. */
class SchedulerTest {
    @ParameterizedTest
    @CsvSource({"2, 1", "2, 3", "2, 0.3", "32, 1", "64, 1", "64, 2"})
    void followsARampToTwiceTheBestClassifiersLimitAndBack(int cores, double slowdown) {
        Simulation host = new Simulation(cores);
        host.slowdown = _ -> slowdown;
        double peak = 2 * cores * 50_000 / slowdown;

        host.run(20, share -> share * peak);
        assertThat(host.classifier()).isEqualTo("middle");
        host.run(20, share -> (1 - share) * peak).run(5, _ -> 100);

        assertThat(host.dropped).isZero();
        assertThat(host.scheduler.plan().describe()).isEqualTo("heavy in batches of up to 256 on 1 worker");
        assertThat(host.switches).filteredOn(SchedulerTest::changesClassifier).hasSize(2);
    }

    @Test
    void aSuddenSurgeIsAnsweredBeforeTheRingIsFull() {
        Simulation host = new Simulation(2).run(5, _ -> 1000).run(5, _ -> 900_000);

        assertThat(host.dropped).isZero();
        assertThat(host.classifier()).isEqualTo("light");
        assertThat(host.switches.getFirst().describe())
                .matches(
                        "switched to light .* \\(F1 0.700\\): [\\d,]+ flows/s, counting the backlog, needed \\d+% of the workers' time");
    }

    @Property(seed = "1", tries = 60)
    void settlesAtAnySteadyRateDespiteNoise(@ForAll @IntRange(max = 1_500_000) int rate, @ForAll Random random) {
        Simulation host = new Simulation(2).run(10, _ -> rate * (0.7 + 0.6 * random.nextDouble()));
        host.switches.clear();

        host.run(60, _ -> rate * (0.7 + 0.6 * random.nextDouble()));

        assertThat(host.switches).hasSizeLessThanOrEqualTo(1);
    }

    /** The profile promises that the best classifier keeps up, and each try shows that it does not. */
    @Test
    void triesAFailingClassifierEverMoreRarely() {
        Simulation host = new Simulation(2);
        host.slowdown = classifier -> classifier == 0 ? 3 : 1;

        host.run(600, _ -> 50_000);
        host.switches.clear();
        host.run(600, _ -> 50_000);

        assertThat(host.switches)
                .filteredOn(change -> change.reason() == Switch.Reason.EASED)
                .hasSizeBetween(1, 5);
        assertThat(host.dropped).isZero();
    }

    @Test
    void comesBackToAClassifierThatWasSlowOnlyAtTheStart() {
        Simulation host = new Simulation(2);
        host.slowdown = _ -> 10;
        host.run(2, _ -> 30_000);
        assertThat(host.classifier()).isNotEqualTo("heavy");

        host.slowdown = _ -> 1;

        assertThat(host.run(20, _ -> 30_000).classifier()).isEqualTo("heavy");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.02, 0.1})
    void aStalledWorkerCostsNoAccuracy(double seconds) {
        Simulation host =
                new Simulation(2).run(5, _ -> 30_000).stall(seconds, 30_000).run(5, _ -> 30_000);

        assertThat(host.switches).noneMatch(SchedulerTest::changesClassifier);
    }

    @Test
    void lessMemoryIsObeyedAtOnceAndMoreIsUsedAfterAWhile() {
        Simulation host = new Simulation(2).run(1, _ -> 1000);

        host.memoryBytes = 3 * Pools.MEGABYTE;
        host.run(0.01, _ -> 1000);
        assertThat(host.switches)
                .singleElement()
                .matches(change -> change.describe().endsWith("now have 3,145,728"));
        assertThat(host.scheduler.plan().describe()).isEqualTo("middle in batches of up to 128 on 1 worker");

        host.memoryBytes = Pools.AMPLE;
        assertThat(host.run(1.5, _ -> 1000).classifier()).isEqualTo("middle");
        assertThat(host.run(1, _ -> 1000).classifier()).isEqualTo("heavy");
    }

    private static boolean changesClassifier(Switch change) {
        return change.from().combination().classifier()
                != change.to().combination().classifier();
    }
}
