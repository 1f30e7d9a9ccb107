package io.flowtell.internal.torch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import ai.djl.ndarray.NDManager;
import ai.djl.util.Utils;
import io.flowtell.internal.inference.RecurrentWeights;
import io.flowtell.internal.training.NetworkTrainer;
import io.flowtell.internal.training.NetworkTrainer.Sequence;
import io.flowtell.internal.training.NetworkTrainer.Session;
import io.flowtell.internal.training.NetworkTrainer.Shape;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TorchTrainerTest {
    private static final String NETWORKS = "io.flowtell.internal.torch.Examples#networks";
    private static final Shape SMALL = new Shape(RecurrentWeights.Cell.GRU, true, Examples.INPUTS, 8, Examples.CLASSES);

    private final Random random = new Random(2);

    @ParameterizedTest
    @MethodSource(NETWORKS)
    void learnsWithEveryPartOfItsWeights(Shape shape) throws IOException {
        try (Session fresh = Examples.trained(shape, 1, 0);
                Session trained = Examples.trained(shape, 1, 80)) {
            List<Sequence> unseen = Examples.of(random.ints(100, 4, 9), random);
            float[][] probabilities = trained.predict(unseen);

            assertThat(IntStream.range(0, unseen.size())
                            .filter(row -> probabilities[row][unseen.get(row).label()] > 0.5))
                    .hasSizeGreaterThan(90);
            assertThat(parts(trained))
                    .zipSatisfy(
                            parts(fresh), (after, before) -> assertThat(after).isNotEqualTo(before));
        }
    }

    @ParameterizedTest
    @MethodSource(NETWORKS)
    void paddingChangesNeitherProbabilitiesNorTheLoss(Shape shape) throws IOException {
        List<Sequence> mixed = Examples.of(IntStream.of(1, 40, 2, 17), random);
        try (Session session = NetworkTrainer.load().begin(shape, 0, 1)) {
            float[][] together = session.predict(mixed);
            double loss = 0;
            for (int row = 0; row < mixed.size(); row++) {
                float[] alone = session.predict(List.of(mixed.get(row)))[0];
                assertThat(together[row]).containsExactly(alone, within(1e-6f));
                loss -= Math.log(alone[mixed.get(row).label()]) / mixed.size();
            }
            assertThat(session.step(mixed)).isCloseTo(loss, within(1e-5));
        }
    }

    @ParameterizedTest
    @MethodSource(NETWORKS)
    void theSeedAloneDecidesTheWeightsEvenSideBySide(Shape shape) throws Exception {
        try (ExecutorService threads = Executors.newFixedThreadPool(3)) {
            List<Future<List<float[]>>> runs = threads.invokeAll(Stream.of(1, 1, 2)
                    .<Callable<List<float[]>>>map(seed -> () -> {
                        try (Session session = Examples.trained(shape, seed, 5)) {
                            return parts(session);
                        }
                    })
                    .toList());

            assertThat(Arrays.deepEquals(
                            runs.get(0).get().toArray(), runs.get(1).get().toArray()))
                    .isTrue();
            assertThat(runs.get(0).get().getFirst())
                    .isNotEqualTo(runs.get(2).get().getFirst());
        }
    }

    @Test
    void dropoutSilencesItsShareAndKeepsTheMean() throws IOException {
        try (NDManager manager = PyTorch.newManager();
                PaddedBatch batch =
                        new PaddedBatch(manager, Examples.of(IntStream.of(200, 200), random), Examples.INPUTS)) {
            float[] factors = batch.dropout(64, 0.2, new SplittableRandom(1)).toFloatArray();

            assertThat(factors).containsOnly(0f, 1.25f);
            assertThat(IntStream.range(0, factors.length)
                            .mapToDouble(i -> factors[i])
                            .average()
                            .orElseThrow())
                    .isCloseTo(1, within(0.02));
        }
    }

    @Test
    void noTensorOutlivesItsStepOrItsSession() throws IOException {
        NDManager manager = PyTorch.newManager();
        try (Session session = new TorchSession(manager, SMALL, 0.2, 1)) {
            session.step(Examples.batch(random));
            int kept = manager.getManagedArrays().size();

            session.step(Examples.batch(random));
            session.predict(Examples.batch(random));
            session.weights();
            assertThatThrownBy(() -> session.step(List.of(new Sequence(new float[Examples.INPUTS], Examples.CLASSES))))
                    .isInstanceOf(IndexOutOfBoundsException.class);

            assertThat(manager.getManagedArrays()).hasSize(kept);
        }
        assertThat(manager.isOpen()).isFalse();
    }

    @Test
    void refusesASequenceOfNoStepsOrPartOfOne() throws IOException {
        try (Session session = Examples.trained(SMALL, 1, 0)) {
            for (int values : new int[] {0, Examples.INPUTS + 1}) {
                assertThatThrownBy(() -> session.step(List.of(new Sequence(new float[values], 0))))
                        .hasMessageContaining("whole steps");
            }
        }
    }

    @Test
    void runsOffline() throws IOException {
        PyTorch.newManager().close();

        assertThat(Utils.isOfflineMode()).isTrue();
        assertThat(Utils.getEnvOrSystemProperty("OPT_OUT_TRACKING")).isEqualTo("true");
    }

    private static List<float[]> parts(Session session) {
        RecurrentWeights weights = session.weights();
        return Stream.concat(
                        weights.directions().stream()
                                .flatMap(d -> Stream.of(d.input(), d.hidden(), d.inputBias(), d.hiddenBias())),
                        Stream.of(weights.dense(), weights.denseBias()))
                .toList();
    }
}
