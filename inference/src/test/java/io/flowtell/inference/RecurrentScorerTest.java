package io.flowtell.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.flowtell.inference.RecurrentWeights.Cell;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The build runs this class once for each vector width. */
class RecurrentScorerTest {
    private final Random random = new Random(1);

    @ParameterizedTest
    @CsvSource({"GRU, 1, 5, 64, 115", "GRU, 2, 3, 17, 20", "LSTM, 1, 1, 1, 1", "LSTM, 2, 5, 64, 115", "LSTM, 2, 9, 7, 5"
    })
    void followsPyTorchsEquations(Cell cell, int directions, int inputs, int units, int steps) {
        RecurrentNetwork network = RandomNetworks.network(random, cell, directions, inputs, units, steps);
        int rows = 15;
        RecurrentScorer scorer = network.newScorer(rows);
        double[][] expected = new double[rows][];
        for (int row = 0; row < rows; row++) {
            int length = row == 3 ? steps : 1 + random.nextInt(steps);
            float[] window = RandomNetworks.window(random, network, length);
            RandomNetworks.put(window, scorer, row);
            expected[row] = RandomNetworks.probabilities(network, window, length);
        }

        scorer.score(rows);

        for (int row = 0; row < rows; row++) {
            for (int label = 0; label < network.classCount(); label++) {
                assertThat((double) scorer.probability(row, label)).isCloseTo(expected[row][label], within(2e-5));
                assertThat(scorer.probability(row, label)).isLessThanOrEqualTo(scorer.confidence(row));
            }
            assertThat(scorer.probability(row, scorer.bestClass(row))).isEqualTo(scorer.confidence(row));
        }
    }

    @Test
    void aWindowWithNoValueIsOneStepOfMeans() {
        RecurrentNetwork network = RandomNetworks.network(random, Cell.GRU, 2, 2, 5, 4);
        float[] window = new float[network.featureCount()];
        Arrays.fill(window, Float.NaN);
        RecurrentScorer scorer = network.newScorer(1);
        RandomNetworks.put(window, scorer, 0);

        scorer.score(1);

        assertThat((double) scorer.probability(0, 0))
                .isCloseTo(RandomNetworks.probabilities(network, window, 1)[0], within(2e-5));
    }

    @Test
    void theTangentIsAsCloseAsItsContractSays() {
        double worst = 0;
        for (int i = -200_000; i <= 200_000; i++) {
            float x = i * 1e-4f;
            worst = Math.max(worst, Math.abs(Tanh.tanh(Tanh.ratio(x)) - Math.tanh(x)));
        }
        assertThat(worst).isLessThan(5e-7);
    }
}
