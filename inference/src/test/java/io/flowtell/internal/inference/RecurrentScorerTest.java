package io.flowtell.internal.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.sun.management.ThreadMXBean;
import io.flowtell.internal.inference.RecurrentWeights.Cell;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The build runs this class once for each vector width, and once without fused multiply-adds. */
class RecurrentScorerTest {
    /** Around a group and its parts; long before short, so that stale rows would show. */
    private static final int[] BATCH_LENGTHS = {33, 0, 1, 2, 3, 7, 16, 17};

    private final Random random = new Random(1);

    @Test
    void aNetworkWaitsForItsOwnKernel() {
        assertThat(VectorWarmUp.of(RandomNetworks.network(random, Cell.GRU, 1, 1, 1, 1)))
                .isSameAs(VectorWarmUp.NETWORKS);
    }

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

    @BeforeAll
    static void awaitKernel() throws InterruptedException {
        assertThat(VectorWarmUp.NETWORKS.await())
                .as("the vector kernel is in use")
                .isEqualTo(Fma.IS_FUSED);
    }

    @ParameterizedTest
    @CsvSource({
        "1, 1, 3",
        "3, 2, 1",
        "7, 5, 9",
        "8, 4, 2",
        "15, 3, 6",
        "17, 9, 5",
        "32, 5, 4",
        "33, 1, 7",
        "64, 5, 115",
        "100, 6, 3"
    })
    void aWindowScoresTheSameInEveryKernelAndBatch(int units, int inputs, int steps) {
        for (Cell cell : Cell.values()) {
            for (int directions = 1; directions <= 2; directions++) {
                assertAlike(RandomNetworks.network(random, cell, directions, inputs, units, steps));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Cell.class)
    void allocatesNothingForABatch(Cell cell) {
        RecurrentNetwork network = RandomNetworks.network(random, cell, 2, 5, 64, 20);
        RecurrentScorer scorer = new RecurrentScorer(network, 30, new ScalarCellKernel(network.weights()));
        ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
        scorer.score(30);

        // The JVM itself allocates on this thread when it has a method compiled.
        long least = Long.MAX_VALUE;
        for (int batch = 0; batch < 10; batch++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            scorer.score(30);
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }

        assertThat(least).isZero();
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

    /** Compares windows in batches, in both kernels, with each alone in the scalar kernel. */
    private void assertAlike(RecurrentNetwork network) {
        RecurrentScorer alone = new RecurrentScorer(network, 1, new ScalarCellKernel(network.weights()));
        List<RecurrentScorer> scorers = List.of(
                new RecurrentScorer(network, BATCH_LENGTHS[0], new ScalarCellKernel(network.weights())),
                network.newScorer(BATCH_LENGTHS[0]));
        for (int rows : BATCH_LENGTHS) {
            float[][] expected = new float[rows][];
            for (int row = 0; row < rows; row++) {
                float[] window = RandomNetworks.window(random, network, 1 + random.nextInt(network.steps()));
                RandomNetworks.put(window, alone, 0);
                alone.score(1);
                expected[row] = probabilities(alone, 0);
                for (RecurrentScorer scorer : scorers) {
                    RandomNetworks.put(window, scorer, row);
                }
            }
            for (RecurrentScorer scorer : scorers) {
                scorer.score(rows);
                for (int row = 0; row < rows; row++) {
                    assertThat(probabilities(scorer, row))
                            .doesNotContain(Float.NaN)
                            .isEqualTo(expected[row]);
                }
            }
        }
        assertThat(scorers.getLast().isSettled())
                .as("it took up the vector kernel")
                .isEqualTo(Fma.IS_FUSED);
    }

    private static float[] probabilities(RecurrentScorer scorer, int row) {
        float[] probabilities = new float[RandomNetworks.CLASSES];
        for (int label = 0; label < probabilities.length; label++) {
            probabilities[label] = scorer.probability(row, label);
        }
        return probabilities;
    }
}
