package io.flowtell.internal.training;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ThreePartsTest {
    @Test
    void dealsWholeCapturesSeventyFifteenFifteen() {
        List<Dataset> parts = parts(dataset(200, row -> row / 10, _ -> 1, _ -> 0), false, 1);

        assertThat(parts).map(Dataset::size).containsExactly(140, 30, 30);
        assertThat(groups(parts, Example::capture)).hasSize(20).doesNotHaveDuplicates();
    }

    @Test
    void dealsClientsWhereCapturesAreTooFew() {
        Dataset data = dataset(200, row -> row / 100, row -> row % 20, _ -> 0);

        assertThat(groups(parts(data, false, 1), flow -> flow.facts().client()))
                .hasSize(20)
                .doesNotHaveDuplicates();
        assertThat(new ThreeParts(data, false, 1).describe()).endsWith("by clients");
        assertThat(new ThreeParts(data, false, 1).cutsCaptures(0)).isTrue();
    }

    @Test
    void cutsRunsOfTimeWhereClientsAreTooFewOrTheWindowsIgnoreThem() {
        for (boolean rowOrder : List.of(false, true)) {
            Dataset data = dataset(100, _ -> 0, row -> row % (rowOrder ? 20 : 2), _ -> 0);
            List<Example> all = data.examples();

            assertThat(parts(data, rowOrder, 1))
                    .map(Dataset::examples)
                    .containsExactly(all.subList(0, 70), all.subList(70, 85), all.subList(85, 100));
        }
    }

    @Property(tries = 30, seed = "1")
    void aGiantCaptureIsLearntFrom(@ForAll long seed) {
        Dataset data = dataset(100, row -> Math.min(row, 10), _ -> 1, _ -> 0);

        assertThat(parts(data, false, seed).getFirst().size()).isGreaterThanOrEqualTo(90);
    }

    @Property(tries = 100, seed = "1")
    void everyFlowIsInOnePartAndEveryLabelIsLearnt(@ForAll long seed) {
        Random random = new Random(seed);
        int perCapture = random.nextInt(1, 60);
        int clients = random.nextInt(1, 9);
        Dataset data = dataset(
                random.nextInt(6, 200),
                row -> row / perCapture,
                _ -> random.nextInt(clients),
                row -> row < 6 ? row : random.nextInt(4));

        List<Dataset> parts = parts(data, false, seed);

        assertThat(parts.stream().flatMap(part -> part.examples().stream()))
                .containsExactlyInAnyOrderElementsOf(data.examples());
        assertThat(parts.getFirst().withoutUnusedLabels().labels()).isEqualTo(data.labels());
    }

    @Test
    void aCaptureWithSeveralLabelsStaysWhole() {
        Dataset data = dataset(600, row -> row / 30, _ -> 1, row -> row % 3);

        assertThat(groups(parts(data, false, 1), Example::capture)).hasSize(20).doesNotHaveDuplicates();
    }

    private static List<Dataset> parts(Dataset data, boolean rowOrder, long seed) {
        ThreeParts parts = new ThreeParts(data, rowOrder, seed);
        return List.of(parts.training(0), parts.validation(), parts.heldOut(0));
    }

    /** Each part's distinct groups, one part after another. */
    private static List<Long> groups(List<Dataset> parts, ToLongFunction<Example> group) {
        return parts.stream()
                .flatMap(
                        part -> part.examples().stream().map(group::applyAsLong).distinct())
                .toList();
    }

    private static Dataset dataset(
            int rows, IntUnaryOperator capture, IntUnaryOperator client, IntUnaryOperator label) {
        List<Example> examples = IntStream.range(0, rows)
                .mapToObj(row -> new Example(
                        capture.applyAsInt(row),
                        label.applyAsInt(row),
                        new FlowFacts(row, 1, false, false, false, client.applyAsInt(row), 2, 0, 443, row),
                        new Values()))
                .toList();
        return new Dataset(List.of("a", "b", "c", "d", "e", "f"), List.of(), examples).withoutUnusedLabels();
    }
}
