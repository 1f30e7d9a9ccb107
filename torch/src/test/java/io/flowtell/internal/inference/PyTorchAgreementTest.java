package io.flowtell.internal.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.flowtell.internal.torch.Examples;
import io.flowtell.internal.training.NetworkTrainer.Sequence;
import io.flowtell.internal.training.NetworkTrainer.Session;
import io.flowtell.internal.training.NetworkTrainer.Shape;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PyTorchAgreementTest {
    private static final int STEPS = 115;
    private static final int INPUTS = Examples.INPUTS;

    @ParameterizedTest
    @MethodSource("io.flowtell.internal.torch.Examples#networks")
    void bothKernelsGivePyTorchsProbabilities(Shape shape) throws IOException {
        // More windows than a kernel's group, in no order of length.
        List<Sequence> sequences = Examples.of(
                IntStream.of(3, 1, STEPS, 2, 20, 5, 1, 64, 7, 114, 4, 13, 9, 33, 2, 6, 8, 1, 50), new Random(3));
        try (Session session = Examples.trained(shape, 1, 30)) {
            float[][] expected = session.predict(sequences);
            RecurrentWeights weights = session.weights();
            RecurrentNetwork network =
                    new RecurrentNetwork(weights, Collections.nCopies(INPUTS, new Scaling(false, 0, 1)), STEPS);

            for (CellKernel kernel :
                    List.<CellKernel>of(new ScalarCellKernel(weights), new VectorCellKernel(weights))) {
                RecurrentScorer scorer = new RecurrentScorer(network, sequences.size(), kernel);
                fill(scorer.features(), sequences);
                scorer.score(sequences.size());
                for (int row = 0; row < sequences.size(); row++) {
                    for (int label = 0; label < shape.classes(); label++) {
                        assertThat(scorer.probability(row, label))
                                .as("%s, row %d, class %d", kernel.getClass().getSimpleName(), row, label)
                                .isCloseTo(expected[row][label], within(1e-4f));
                    }
                }
            }
        }
    }

    private static void fill(float[][] features, List<Sequence> sequences) {
        for (int row = 0; row < sequences.size(); row++) {
            float[] values = sequences.get(row).values();
            for (int feature = 0; feature < features.length; feature++) {
                int step = values.length / INPUTS - 1 - feature / INPUTS;
                features[feature][row] = step < 0 ? Float.NaN : values[step * INPUTS + feature % INPUTS];
            }
        }
    }
}
