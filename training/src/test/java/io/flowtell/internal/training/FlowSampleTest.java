package io.flowtell.internal.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FlowSampleTest {
    private static final List<Feature> COLUMNS = Field.SIZE.features(1);

    @Test
    void largeClassesAreSampledTheSameInAnyOrderAndKeepTheirWeight() {
        List<Integer> flows =
                new ArrayList<>(IntStream.range(0, 260_000).boxed().toList());
        Dataset inOrder = sample(flows);
        Collections.shuffle(flows, new Random(3));
        Dataset shuffled = sample(flows);

        assertThat(shuffled.examples().stream().map(Example::facts).toList())
                .isEqualTo(inOrder.examples().stream().map(Example::facts).toList());
        assertThat(inOrder.size()).isBetween(99_000, 100_000);
        Dataset small = inOrder.rows(row -> inOrder.examples().get(row).label() == 1);
        assertThat(small.size()).isEqualTo(260);
        assertThat(small.weight()).isEqualTo(260);
        assertThat(inOrder.weight()).isEqualTo(260_000);
        assertThat(inOrder.examples().stream()
                        .mapToLong(example -> example.facts().timestampNs())
                        .average()
                        .orElseThrow())
                .isCloseTo(130_000, within(1000.0));
    }

    @Test
    void aFloodOfOneOffNamesLeavesACommonOneWhole() {
        FlowSample sample = new FlowSample(_ -> 10_000, true, 1);
        for (int flow = 0; flow < 100_000; flow++) {
            sample.onFlow(0, flow % 100 == 0 ? "zoom" : flow + ".example", Examples.facts(flow, false), new Values(1));
        }
        Dataset data = sample.toDataset(COLUMNS);

        assertThat(data.labels()).containsExactly("other", "zoom");
        assertThat(data.byLabel().getLast()).hasSize(1000);
        assertThat(data.weight()).isEqualTo(100_000);
    }

    @Test
    void rareNamesAndThoseBeyondTheCommonestBecomeOther() {
        FlowSample sample = new FlowSample(_ -> 100_000, true, 1);
        long time = 0;
        for (int name = 1; name <= 80; name++) {
            for (int flow = 0; flow < name; flow++) {
                sample.onFlow(0, name + ".example", Examples.facts(time++, false), new Values(1));
            }
        }

        Dataset data = sample.toDataset(COLUMNS);

        assertThat(data.labels())
                .hasSize(64)
                .contains("18.example", "80.example")
                .doesNotContain("17.example");
        assertThat(data.examples())
                .filteredOn(example -> data.labels().get(example.label()).equals("other"))
                .hasSize(17 * 18 / 2);
        assertThat(sample.notes()).singleElement().asString().contains("153 flows");
    }

    private static Dataset sample(List<Integer> flows) {
        FlowSample sample = new FlowSample(_ -> 100_000, false, 1);
        flows.forEach(flow ->
                sample.onFlow(0, flow % 1000 == 0 ? "small" : "large", Examples.facts(flow, false), new Values(1)));
        return sample.toDataset(COLUMNS);
    }
}
