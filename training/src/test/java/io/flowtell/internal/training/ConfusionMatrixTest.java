package io.flowtell.internal.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConfusionMatrixTest {
    @Test
    void kappaSpecificityAndTheIntervalMatchAHandCalculation() {
        ConfusionMatrix matrix = new ConfusionMatrix(List.of("yes", "no"));
        matrix.add(0, 0, 20);
        matrix.add(0, 1, 5);
        matrix.add(1, 0, 10);
        matrix.add(1, 1, 15);

        assertThat(matrix.kappa()).isCloseTo(0.4, within(1e-9));
        assertThat(matrix.specificity(0)).isCloseTo(0.6, within(1e-9));
        assertThat(matrix.specificity(1)).isCloseTo(0.8, within(1e-9));
        // Wilson's interval for 35 of 50.
        assertThat(matrix.accuracyInterval().low()).isCloseTo(0.5625, within(1e-4));
        assertThat(matrix.accuracyInterval().high()).isCloseTo(0.8090, within(1e-4));
    }

    /** Rows are true labels. Label 2 is never given, 3 is given but never true, and 4 is neither. */
    private final ConfusionMatrix matrix = of(new int[][] {
        {6, 2, 0, 2, 0},
        {1, 3, 0, 0, 0},
        {1, 1, 0, 0, 0},
        {0, 0, 0, 0, 0},
        {0, 0, 0, 0, 0}
    });

    static ConfusionMatrix of(int[][] counts) {
        List<String> labels =
                IntStream.range(0, counts.length).mapToObj(Integer::toString).toList();
        ConfusionMatrix matrix = new ConfusionMatrix(labels);
        for (int actual = 0; actual < counts.length; actual++) {
            for (int given = 0; given < counts.length; given++) {
                for (int flow = 0; flow < counts[actual][given]; flow++) {
                    matrix.add(actual, given, 1);
                }
            }
        }
        return matrix;
    }

    @Test
    void countsByTrueAndGivenLabel() {
        assertThat(matrix.flows()).isEqualTo(16);
        assertThat(matrix.flows(0)).isEqualTo(10);
        assertThat(matrix.count(0, 1)).isEqualTo(2);
        assertThat(matrix.labelsInUse()).containsExactly(0, 1, 2, 3);
    }

    @Test
    void scoresEachLabel() {
        assertPerLabel(matrix::precision, 0.75, 0.5, 0, 0, 0);
        assertPerLabel(matrix::recall, 0.6, 0.75, 0, 0, 0);
        assertPerLabel(matrix::f1, 2.0 / 3, 0.6, 0, 0, 0);
    }

    @Test
    void averagesOverTheLabelsThatFlowsTrulyHave() {
        assertThat(matrix.accuracy()).isEqualTo(9.0 / 16);
        assertThat(matrix.weightedF1()).isCloseTo(17.0 / 30, within(1e-12));
        assertThat(matrix.macroF1()).isCloseTo(19.0 / 45, within(1e-12));
    }

    @Test
    void scoresZeroWithoutFlows() {
        ConfusionMatrix empty = of(new int[2][2]);

        assertThat(List.of(empty.accuracy(), empty.weightedF1(), empty.macroF1()))
                .containsOnly(0.0);
    }

    private static void assertPerLabel(IntToDoubleFunction score, double... expected) {
        assertThat(IntStream.range(0, expected.length).mapToDouble(score).toArray())
                .containsExactly(expected, within(1e-12));
    }
}
