package io.flowtell.internal.training;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FoldsTest {
    @Property(tries = 100, seed = "1")
    void holdsOutEveryCaptureOnceAndWholeAndNeverAWholeLabel(@ForAll long seed) {
        Random random = new Random(seed);
        Dataset data = dataset(Stream.generate(
                        () -> random.ints(random.nextInt(2, 9), 1, 12).toArray())
                .limit(random.nextInt(2, 6))
                .toArray(int[][]::new));
        Folds folds = new Folds(data, seed);

        List<Example> everHeldOut = new ArrayList<>();
        for (int fold = 0; fold < Folds.COUNT; fold++) {
            Dataset training = folds.training(fold);
            List<Example> heldOut = folds.heldOut(fold).examples();
            List<Integer> trainedOn =
                    training.examples().stream().map(flow -> flow.capture()).toList();
            assertThat(heldOut).noneMatch(flow -> trainedOn.contains(flow.capture()));
            assertThat(training.size() + heldOut.size()).isEqualTo(data.size());
            assertThat(training.withoutUnusedLabels().labels()).isEqualTo(data.labels());
            everHeldOut.addAll(heldOut);
        }
        assertThat(everHeldOut).containsExactlyInAnyOrderElementsOf(data.examples());
    }

    @Test
    void cutsALoneCaptureIntoRunsOfTimeAndNeverHoldsOutALoneFlow() {
        int flows = 2 * Folds.COUNT;
        Dataset data = dataset(new int[][] {{flows}, {1}});
        Folds folds = new Folds(data, 1);

        for (int fold = 0; fold < Folds.COUNT; fold++) {
            assertThat(folds.heldOut(fold).examples()).isEqualTo(data.examples().subList(2 * fold, 2 * fold + 2));
            assertThat(folds.training(fold).examples()).contains(data.examples().getLast());
        }
    }

    /** From how many flows each capture of each label has. */
    private static Dataset dataset(int[][] flows) {
        List<Example> examples = new ArrayList<>();
        int capture = 0;
        for (int label = 0; label < flows.length; label++) {
            for (int count : flows[label]) {
                for (int flow = 0; flow < count; flow++) {
                    examples.add(Examples.of(capture, label, flow));
                }
                capture++;
            }
        }
        return new Dataset(
                IntStream.range(0, flows.length).mapToObj(Integer::toString).toList(), List.of(), examples);
    }
}
