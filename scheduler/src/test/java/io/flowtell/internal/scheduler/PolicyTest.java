package io.flowtell.internal.scheduler;

import static io.flowtell.internal.scheduler.Pools.AMPLE;
import static io.flowtell.internal.scheduler.Pools.LADDER;
import static io.flowtell.internal.scheduler.Pools.MEGABYTE;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.scheduler.Goal.Objective;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
    private static final Duration ANY_LATENCY = Duration.ofHours(1);

    /** Table 6 of the AC-DC paper, at its batch size of 500: seconds, megabytes and F1. */
    private static final double[][] TABLE_6 = {
        {0.303, 315, 0.744}, {0.318, 323, 0.772}, {0.320, 317, 0.773}, {0.326, 321, 0.774}, {0.334, 323, 0.791},
        {0.293, 317, 0.693}, {0.307, 321, 0.716}, {0.316, 321, 0.736}, {0.282, 331, 0.655}, {0.357, 317, 0.826},
        {0.352, 323, 0.797}, {0.354, 317, 0.792}, {0.362, 319, 0.800}, {0.373, 338, 0.815}, {0.376, 312, 0.815}
    };

    private static final Profile PAPER = paper();

    /** The paper drops the rounding there and finds 6.75 GB; its equations give five instances of 1.5 GB. */
    @ParameterizedTest
    @CsvSource({"5000, other, 1", "6750, other, 1", "7499, other, 1", "7500, example, 5"})
    void theWorkedExampleNeedsFiveInstances(long megabytes, String name, int workers) {
        Profile profile = new Profile(List.of(
                new Combination(0, "example", 0.9, 500, 1.5e9, 1500 * MEGABYTE),
                new Combination(1, "other", 0.1, 500, 0.3e9, 100 * MEGABYTE)));

        Plan plan = choose(profile, Objective.RATIO, 0, Conditions.ideal(1500, 64, megabytes * MEGABYTE));

        assertThat(plan.combination().name()).isEqualTo(name);
        assertThat(plan.workers()).isEqualTo(workers);
    }

    @Test
    void theRatioRanksTable6AsThePaperDoes() {
        for (int first = 0; first < TABLE_6.length; first++) {
            int row = first + 1;
            Profile rest = PAPER.where(
                    combination -> Integer.parseInt(combination.name().substring(3)) >= row);

            assertThat(choose(rest, Objective.RATIO, 0, Conditions.ideal(15_000, 64, AMPLE))
                            .combination()
                            .name())
                    .isEqualTo("row" + row);
        }
    }

    /** At 15,000 flows a second a batch fills in 1/30 s, so row 1 needs 10 instances, row 6 needs 9 and row 10 needs 11. */
    @ParameterizedTest
    @CsvSource({
        "RATIO, 0,    10000, row1,  10",
        "RATIO, 0,     3150, row1,  10",
        "RATIO, 0,     3149, row6,   9",
        "RATIO, 0.78, 10000, row5,  11",
        "RATIO, 0.80, 10000, row10, 11",
        "RATIO, 0.85, 10000, row10, 11",
        "F1,    0,    10000, row10, 11",
        "F1,    0,     3486, row4,  10"
    })
    void choosesFromTable6(Objective objective, double minF1, long megabytes, String name, int workers) {
        Plan plan = choose(PAPER, objective, minF1, Conditions.ideal(15_000, 64, megabytes * MEGABYTE));

        assertThat(plan.combination().name()).isEqualTo(name);
        assertThat(plan.workers()).isEqualTo(workers);
    }

    @ParameterizedTest
    @CsvSource({
        " 2,    90000, heavy,   2",
        " 2,   110000, middle,  1",
        "32,  1590000, heavy,  32",
        "32,  1610000, middle,  9",
        "32,  6500000, light,   7",
        "64,  1610000, heavy,  33",
        "64,  6500000, middle, 33",
        "64, 99000000, light,  64"
    })
    void coresBoundTheWorkers(int cores, double rate, String name, int workers) {
        Plan plan = choose(LADDER, Objective.F1, 0, Conditions.ideal(rate, cores, AMPLE));

        assertThat(plan.combination().name()).isEqualTo(name);
        assertThat(plan.workers()).isEqualTo(workers);
    }

    /** The paper's figures 6 and 7. */
    @Test
    void theRatioSpendsMemoryOnSmallBatchesAndAnswersLoadWithLargeOnes() {
        List<Integer> byMemory = IntStream.of(6, 8, 12, 24, 48)
                .mapToObj(megabytes -> ratioBatchSize(4_000_000, megabytes))
                .toList();
        List<Integer> byRate = IntStream.of(1, 2, 4, 6, 8)
                .mapToObj(millions -> ratioBatchSize(millions * 1e6, 12))
                .toList();

        assertThat(byMemory).containsExactly(32, 16, 8, 2, 1);
        assertThat(byRate).containsExactly(1, 2, 8, 16, 32);
    }

    @ParameterizedTest
    @CsvSource({"20000, heavy, 256", "3000, heavy, 64", "100, middle, 2", "1, light, 1"})
    void theLatencyBoundsTheBatchAndThenTheClassifier(long micros, String name, int batchSize) {
        Policy policy = new Policy(LADDER, new Goal(Objective.F1, 0, Duration.ofNanos(micros * 1000)));

        Combination chosen =
                policy.choose(Conditions.ideal(100, 2, AMPLE), Margin.NONE).combination();

        assertThat(chosen.name()).isEqualTo(name);
        assertThat(chosen.batchSize()).isEqualTo(batchSize);
    }

    @Test
    void behindAQueueTheLatencyShrinksNoBatch() {
        Policy policy = new Policy(LADDER, new Goal(Objective.F1, 0, Duration.ofMillis(1)));

        assertThat(policy.choose(new Conditions(100, 0, 2, AMPLE, _ -> 1, true), Margin.NONE)
                        .combination()
                        .batchSize())
                .isEqualTo(256);
    }

    @Test
    void theLeastF1HoldsUnderOverload() {
        Plan plan = choose(LADDER, Objective.F1, 0.75, Conditions.ideal(5e6, 2, AMPLE));

        assertThat(plan.describe()).isEqualTo("middle in batches of up to 256 on 2 workers");
    }

    /** Training puts the full classifier first even if a smaller one scored a little higher, and a replay uses it. */
    @Test
    void theFirstClassifierIsTheBestUnlessOnlyAnotherHasTheLeastF1() {
        Profile pool = new Profile(
                List.of(new Combination(0, "full", 0.91, 1, 90, 1), new Combination(1, "lucky", 0.92, 1, 50, 1)));

        assertThat(DoubleStream.of(0, 0.915, 1)
                        .mapToObj(minF1 -> choose(pool, Objective.F1, minF1, Conditions.ideal(1, 1, AMPLE))
                                .combination()
                                .name()))
                .containsExactly("full", "lucky", "lucky");
    }

    @Test
    void accuracyIsKeptWhenPacketsAreTheLoad() {
        Plan plan = new Policy(LADDER, new Goal(Objective.F1, 0, ANY_LATENCY))
                .choose(new Conditions(1000, 3, 2, AMPLE, _ -> 1, false), Margin.TO_CHOOSE);

        assertThat(plan.describe()).isEqualTo("heavy in batches of up to 256 on 2 workers");
    }

    @Test
    void withNoMemoryItTakesTheSmallestPlan() {
        assertThat(choose(LADDER, Objective.F1, 0, Conditions.ideal(1e6, 8, 0)).describe())
                .isEqualTo("light in batches of up to 1 on 1 worker");
    }

    /** Equations 1 and 2 written out, against the policy. */
    @Property(seed = "1")
    void noPlanThatKeepsUpAndFitsBeatsTheChosenOne(
            @ForAll @IntRange(min = 1, max = 3_000_000) int rate,
            @ForAll @IntRange(min = 1, max = 64) int cores,
            @ForAll @IntRange(min = 2, max = 200) int megabytes,
            @ForAll Objective objective) {
        Plan chosen = choose(LADDER, objective, 0, Conditions.ideal(rate, cores, megabytes * MEGABYTE));
        List<Plan> feasible = LADDER.combinations().stream()
                .map(each ->
                        new Plan(each, (int) Math.ceil(each.decisionNs() / 1e9 / ((double) each.batchSize() / rate))))
                .filter(plan -> plan.workers() <= cores && plan.bytes() <= megabytes * MEGABYTE)
                .toList();

        assertThat(chosen.workers()).isBetween(1, cores);
        assertThat(chosen.bytes()).isLessThanOrEqualTo(megabytes * MEGABYTE);
        assertThat(feasible.isEmpty() || feasible.contains(chosen)).isTrue();
        assertThat(feasible).allMatch(plan -> worth(plan, objective) <= worth(chosen, objective));
    }

    /** As a pool, highest F1 first. */
    private static Profile paper() {
        List<Integer> rows = IntStream.range(0, TABLE_6.length)
                .boxed()
                .sorted(Comparator.comparingDouble(row -> -TABLE_6[row][2]))
                .toList();
        return new Profile(rows.stream()
                .map(row -> new Combination(
                        rows.indexOf(row), "row" + (row + 1), TABLE_6[row][2], 500, TABLE_6[row][0] * 1e9, (long)
                                (TABLE_6[row][1] * MEGABYTE)))
                .toList());
    }

    private static double worth(Plan plan, Objective objective) {
        return plan.combination().f1()
                / (objective == Objective.F1 ? 1 : plan.combination().decisionNs());
    }

    private static int ratioBatchSize(double rate, long megabytes) {
        return choose(LADDER, Objective.RATIO, 0, Conditions.ideal(rate, 64, megabytes * MEGABYTE))
                .combination()
                .batchSize();
    }

    private static Plan choose(Profile profile, Objective objective, double minF1, Conditions conditions) {
        return new Policy(profile, new Goal(objective, minF1, ANY_LATENCY)).choose(conditions, Margin.NONE);
    }
}
