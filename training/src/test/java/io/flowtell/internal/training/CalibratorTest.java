package io.flowtell.internal.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.flowtell.internal.inference.Calibration;
import java.util.Collections;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class CalibratorTest {
    @Test
    void findsTheTrueAccuracyOfAnOverconfidentPredictor() {
        Random random = new Random(1);
        Calibration calibration = Calibrator.fit(Stream.generate(random::nextFloat)
                .limit(50_000)
                .map(confidence -> new Calibrator.Outcome(confidence, random.nextFloat() < confidence * confidence, 1))
                .toList());

        for (float confidence = 0.1f; confidence < 0.93f; confidence += 0.1f) {
            assertThat(calibration.apply(confidence)).isCloseTo(confidence * confidence, within(0.03f));
        }
    }

    @Test
    void aFewRightVerdictsPromiseNoCertainty() {
        assertThat(Calibrator.fit(Collections.nCopies(9, new Calibrator.Outcome(0.3f, true, 1000)))
                        .apply(1))
                .isCloseTo(0.95f, within(1e-6f));
    }

    @Property(tries = 200, seed = "11")
    void aHigherConfidenceIsNeverCalibratedLower(@ForAll long seed, @ForAll @IntRange(min = 1, max = 2000) int size) {
        Random random = new Random(seed);
        int steps = 1 + random.nextInt(200);
        Calibration calibration = Calibrator.fit(Stream.generate(() -> new Calibrator.Outcome(
                        (float) random.nextInt(steps + 1) / (float) steps, random.nextBoolean(), 1 + random.nextInt(9)))
                .limit(size)
                .toList());

        assertThat(IntStream.rangeClosed(0, 100)
                        .mapToObj(percent -> calibration.apply((float) percent / 100))
                        .toList())
                .isSorted()
                .allMatch(confidence -> confidence > 0 && confidence < 1);
    }
}
