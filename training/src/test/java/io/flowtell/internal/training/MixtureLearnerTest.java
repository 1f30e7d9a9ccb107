package io.flowtell.internal.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.flowtell.internal.inference.GaussianMixtures.Axis;
import io.flowtell.internal.inference.GaussianMixtures.Bell;
import io.flowtell.internal.inference.GaussianMixtures.Component;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MixtureLearnerTest {
    private static final MixtureLearner.Dimension SIZE = new MixtureLearner.Dimension(new Axis(0, false), 4);

    private final Random random = new Random(1);

    @Test
    void separatesANarrowComponentFromAWideOneAroundIt() {
        float[] sizes = new float[8000];
        for (int flow = 0; flow < sizes.length; flow++) {
            sizes[flow] = (float) (flow % 4 == 0 ? random.nextGaussian(900, 10) : random.nextGaussian(700, 200));
        }

        List<Component> mixture = fit(sizes, 2, 0.5).stream()
                .sorted(Comparator.comparingDouble(Component::weight))
                .toList();

        assertThat(mixture.getFirst().weight()).isCloseTo(0.125f, within(0.01f));
        assertThat(mixture.getLast().weight()).isCloseTo(0.375f, within(0.01f));
        assertShape(mixture.getFirst(), 900, 10);
        assertShape(mixture.getLast(), 700, 200);
    }

    @Test
    void absentPacketsCountAsAbsentAndNotAsZeros() {
        float[] sizes = new float[400];
        Arrays.fill(sizes, 0, 100, 1000);

        assertThat(fit(sizes, 1, 1).getFirst().bells()).singleElement().satisfies(bell -> {
            assertThat(bell.mean()).isEqualTo(1000);
            assertThat(bell.presence()).isCloseTo(0.25f, within(0.01f));
        });
    }

    @Test
    void aValueThatRepeatsGivesOneComponentOfTheLeastVariance() {
        float[] sizes = new float[100];
        Arrays.fill(sizes, 517);

        assertThat(fit(sizes, 8, 1))
                .flatMap(Component::bells)
                .extracting(Bell::variance)
                .containsExactly(4f);
    }

    @Test
    void oneFlowWithoutDataIsEnoughAndRulesNothingOut() {
        assertThat(fit(new float[1], 8, 1))
                .flatMap(Component::bells)
                .singleElement()
                .satisfies(bell -> {
                    assertThat(bell.presence()).isBetween(0.1f, 0.4f);
                    assertThat(bell.variance()).isGreaterThan(100 * 100);
                });
    }

    private List<Component> fit(float[] sizes, int components, double share) {
        return new MixtureLearner(List.of(SIZE), sizes).fit(components, share, random);
    }

    private static void assertShape(Component component, double mean, double deviation) {
        Bell bell = component.bells().getFirst();
        assertThat((double) bell.mean()).isCloseTo(mean, within(deviation / 5));
        assertThat(Math.sqrt(bell.variance())).isCloseTo(deviation, within(deviation / 5));
    }
}
