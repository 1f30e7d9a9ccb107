package io.flowtell.internal.training;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.inference.Validation;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LadderTest {
    private static final Trial FULL = trial(0.9, 1000);

    @Property(tries = 200, seed = "1")
    void noTrialBeatsAStepOnBothF1AndCost(@ForAll long seed) {
        Random random = new Random(seed);
        List<Trial> trials = Stream.generate(() -> trial(random.nextInt(500, 950) / 1000.0, random.nextInt(1, 1200)))
                .limit(100)
                .toList();

        List<Trial> steps = Ladder.below(FULL, trials);

        assertThat(steps).startsWith(FULL).isSortedAccordingTo(Comparator.comparingDouble(step -> -step.costNs()));
        assertThat(steps.subList(1, steps.size()))
                .isNotEmpty()
                .allSatisfy(step -> assertThat(trials)
                        .noneMatch(other -> other.f1() > step.f1() && other.costNs() <= step.costNs())
                        .noneMatch(other -> other.f1() >= step.f1() && other.costNs() < step.costNs()));
    }

    @Test
    void theFullClassifierLeadsEvenIfACheaperOneScoresHigher() {
        Trial lucky = trial(0.95, 500);

        assertThat(Ladder.below(FULL, List.of(lucky, FULL, trial(0.99, 2000)))).containsExactly(FULL, lucky);
    }

    @Test
    void leavesOutWhatSavesOrGainsNextToNothing() {
        Trial kept = trial(0.849, 300);

        assertThat(Ladder.below(FULL, List.of(trial(0.89, 990), trial(0.85, 600), kept, trial(0.8, 295))))
                .containsExactly(FULL, kept);
    }

    @Test
    void leavesOutWhatReadsNothingOrIsMostlyWrong() {
        Trial blind = trial(new FeatureSet("blind", List.of()), 0.8, 10);

        assertThat(Ladder.below(FULL, List.of(blind, trial(0.44, 20)))).containsExactly(FULL);
    }

    @Test
    void aLongFrontIsThinnedOverItsWholeLength() {
        List<Trial> front = IntStream.range(0, 100)
                .mapToObj(step -> trial(0.9 - step * 0.004, 1000 * Math.pow(0.95, step)))
                .toList();

        List<Trial> steps = Ladder.below(FULL, front);

        assertThat(steps).hasSizeBetween(10, Ladder.MAX_STEPS);
        assertThat(steps.getLast().costNs()).isLessThan(2 * front.getLast().costNs());
    }

    static Trial trial(FeatureSet set, double f1, double costNs) {
        List<String> fields = set.features().stream().map(Feature::group).toList();
        return new Trial(
                set, 1, new Validation.Candidate(set.name(), fields, 1, 1, f1, f1, f1, costNs), new Verdicts(0));
    }

    private static Trial trial(double f1, double costNs) {
        return trial(FeatureSet.of(List.of("size"), 1), f1, costNs);
    }
}
