package io.flowtell.internal.training;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.primitives.Floats;
import io.flowtell.internal.encoder.Field;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HelloPaddingTest {
    @ParameterizedTest
    @CsvSource({
        "517 -1448 -900, 200, 717 -1448 -900",
        "517 -1448 -900, -60, 457 -1448 -900",
        "1400 -1448 -900, 200, 1448 152 -1448",
        "1380 400 -1380, 300, 1380 700 -1380",
        "1380 1300 -1380, 300, 1380 1380 220",
        "600 80 -200, 100, 700 80 -200",
        "1400, 200, 1448"
    })
    void growsTheHelloAndCutsItIntoSegments(String before, int bytes, String after) {
        float[] sizes = sizes(before);
        HelloPadding.grow(sizes, bytes);

        assertThat(sizes).containsExactly(sizes(after));
    }

    @Test
    void aCopyIsHeldOutWithItsOriginalAndOneCaptureOnlyInItsLastQuarter() {
        List<Example> examples = IntStream.range(0, 42)
                .mapToObj(flow -> new Example(0, flow % 2, Examples.facts(flow, flow % 3 > 0), new Values(517, -90)))
                .toList();
        Dataset data = new HelloPadding(Field.SIZE.features(2), 1)
                .addCopies(new Dataset(List.of("a", "b"), Field.SIZE.features(2), examples));
        Folds folds = new Folds(data, 1);

        assertThat(data.examples()).filteredOn(Example::padded).hasSize(28).anyMatch(copy -> copy.value(0) > 800);
        assertThat(folds.training(0).examples())
                .allMatch(example -> example.facts().timestampNs() < 32);
        assertThat(folds.heldOut(0).examples())
                .isNotEmpty()
                .allMatch(example -> example.facts().timestampNs() >= 32);
        assertThat(folds.heldOut(1).examples()).isEmpty();
        assertThat(folds.flows(0)).isEqualTo(21);
    }

    private static float[] sizes(String text) {
        return Floats.toArray(
                Splitter.on(' ').splitToStream(text).map(Float::valueOf).toList());
    }
}
