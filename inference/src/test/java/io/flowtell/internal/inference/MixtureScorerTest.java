package io.flowtell.internal.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import com.sun.management.ThreadMXBean;
import io.flowtell.internal.inference.GaussianMixtures.Axis;
import io.flowtell.internal.inference.GaussianMixtures.Bell;
import io.flowtell.internal.inference.GaussianMixtures.Component;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MixtureScorerTest {
    private static final List<Axis> AXES = List.of(new Axis(0, false), new Axis(-1, true), new Axis(0, false));

    @Property(tries = 100, seed = "1")
    void givesTheProbabilitiesOfBayesRule(@ForAll long seed, @ForAll @IntRange(min = 1, max = 70) int rows) {
        Random random = new Random(seed);
        GaussianMixtures mixtures = mixtures(random);
        Scorer scorer = mixtures.newScorer(70);
        for (float[] column : scorer.features()) {
            for (int row = 0; row < rows; row++) {
                column[row] = random.nextInt(9) == 0 ? Float.NaN : (float) random.nextInt(-1, 9);
            }
        }
        scorer.score(rows);

        for (int row = 0; row < rows; row++) {
            double[] densities = densities(mixtures, scorer.features(), row);
            double highest = Arrays.stream(densities).max().orElseThrow();
            assertThat(densities[scorer.bestClass(row)] / highest).isCloseTo(1, within(1e-3));
            assertThat((double) scorer.confidence(row))
                    .isCloseTo(highest / Arrays.stream(densities).sum(), within(1e-3));
        }
    }

    @Test
    void aFlowFarFromEveryComponentStillGetsAProbability() {
        Scorer scorer = mixtures(new Random(1)).newScorer(2);
        Arrays.setAll(scorer.features(), _ -> new float[] {Float.POSITIVE_INFINITY, -Float.MAX_VALUE});
        scorer.score(2);

        assertThat(List.of(scorer.confidence(0), scorer.confidence(1))).allMatch(value -> value > 0 && value <= 1);
    }

    @Test
    void allocatesNothingForABatch() {
        Scorer scorer = mixtures(new Random(1)).newScorer(64);
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        scorer.score(64);
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int batch = 0; batch < 2000; batch++) {
            scorer.score(64);
        }

        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(2000);
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "1, 1", "2, 1.5", "1023, 10"})
    void aLogarithmicAxisCountsOctaves(float value, float position) {
        assertThat(new Axis(-1, true).position(value)).isEqualTo(position);
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 1", "1, 0, 1", "0.5, NaN, 1", "0.5, 1e30, 1", "0.5, 0, 0", "0.5, 0, Infinity"})
    void refusesABellThatCouldGiveNoFiniteScore(float presence, float mean, float variance) {
        assertThatIllegalArgumentException().isThrownBy(() -> new Bell(presence, mean, variance));
    }

    private static double[] densities(GaussianMixtures mixtures, float[][] features, int row) {
        return mixtures.byClass().stream()
                .mapToDouble(mixture -> mixture.stream()
                        .mapToDouble(component -> density(component, features, row))
                        .sum())
                .toArray();
    }

    private static double density(Component component, float[][] features, int row) {
        double density = component.weight();
        for (int feature = 0; feature < features.length; feature++) {
            Bell bell = component.bells().get(feature);
            float value = features[feature][row];
            if (Float.isNaN(value) || value == AXES.get(feature).absentValue()) {
                density *= 1 - bell.presence();
            } else {
                double deviations = (AXES.get(feature).position(value) - bell.mean()) / Math.sqrt(bell.variance());
                density *= bell.presence()
                        * Math.exp(-deviations * deviations / 2)
                        / Math.sqrt(2 * Math.PI * bell.variance());
            }
        }
        return density;
    }

    private static GaussianMixtures mixtures(Random random) {
        return new GaussianMixtures(
                AXES,
                Stream.generate(() -> Stream.generate(() -> component(random))
                                .limit(random.nextInt(1, 5))
                                .toList())
                        .limit(4)
                        .toList());
    }

    private static Component component(Random random) {
        return new Component(
                random.nextFloat(0.01f, 1),
                AXES.stream()
                        .map(_ -> new Bell(random.nextFloat(0.1f, 0.9f), random.nextFloat(8), random.nextFloat(1, 9)))
                        .toList());
    }
}
