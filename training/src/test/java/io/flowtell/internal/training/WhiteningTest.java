package io.flowtell.internal.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.flowtell.internal.inference.RecurrentWeights;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WhiteningTest {
    private final Random random = new Random(1);

    /** Two that nearly agree, one on its own, a copy of it, and a constant. */
    private final List<float[]> rows = Stream.generate(() -> {
                float common = (float) random.nextGaussian();
                float own = (float) random.nextGaussian();
                return new float[] {common, common + 0.3f * (float) random.nextGaussian(), own, own, 0};
            })
            .limit(1000)
            .toList();

    private final Whitening whitening = new Whitening(rows);

    @Test
    void theDifferenceOfNearInputsGetsAsLargeAsTheyAreAndACopyStaysSmall() {
        double variance = covariance(0, 0);

        assertThat(covariance(1, 1) / variance).isCloseTo(1, within(0.03));
        assertThat(covariance(0, 1) / variance).isCloseTo(0, within(0.01));
        assertThat(covariance(3, 3) / variance).isLessThan(0.01);
        assertThat(covariance(4, 4)).isZero();
    }

    @Test
    void foldedWeightsGiveOnPlainInputsWhatTheLearntOnesGiveOnWhitenedOnes() {
        float[] input = new float[15];
        IntStream.range(0, input.length).forEach(i -> input[i] = (float) random.nextGaussian());
        RecurrentWeights.Direction direction =
                new RecurrentWeights.Direction(input, new float[3], new float[3], new float[3]);
        float[] plain = rows.getFirst();

        RecurrentWeights folded = whitening.foldInto(new RecurrentWeights(
                RecurrentWeights.Cell.GRU, 5, 1, List.of(direction, direction), new float[4], new float[2]));

        for (int gate = 0; gate < 3; gate++) {
            for (RecurrentWeights.Direction each : folded.directions()) {
                assertThat(sum(each.input(), gate, plain))
                        .isCloseTo(sum(input, gate, whitening.apply(plain)), within(1e-3));
            }
        }
    }

    private double covariance(int i, int j) {
        return rows.stream()
                .map(whitening::apply)
                .mapToDouble(row -> row[i] * row[j])
                .average()
                .orElseThrow();
    }

    private static double sum(float[] weights, int gate, float[] inputs) {
        return IntStream.range(0, inputs.length)
                .mapToDouble(i -> weights[gate * inputs.length + i] * inputs[i])
                .sum();
    }
}
