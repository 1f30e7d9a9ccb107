package io.flowtell.internal.netflow;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SequenceTest {
    private final Sequence sequence = new Sequence();

    @Property(seed = "1", tries = 300)
    void onlyWhatNeverComesIsLost(@ForAll long seed, @ForAll boolean inclusive) {
        Random random = new Random(seed);
        int number = random.nextBoolean() ? random.nextInt() : -random.nextInt(1000);
        List<int[]> arrivals = new ArrayList<>();
        long lost = 0;
        for (int i = 0; i < 200; i++) {
            int count = i < 10 ? 1 + i : 1 + random.nextInt(30);
            if (i >= 10 && i < 199 && random.nextInt(20) == 0) {
                lost += count;
            } else {
                int[] message = {inclusive ? number + count : number, count};
                arrivals.add(
                        arrivals.size() - (i > 12 && random.nextInt(10) == 0 ? 1 + random.nextInt(2) : 0), message);
            }
            number += count;
        }
        Sequence stream = new Sequence();
        arrivals.forEach(message -> stream.onMessage(message[0], message[1], 0));

        assertThat(stream.takeLost(Long.MAX_VALUE)).isEqualTo(lost);
    }

    @Test
    void copiesAndRestartsAreNoLosses() {
        for (int number : new int[] {500, 501, 502, 503, 504, 501, 503, 504, 505, 2_000_000_000, 2_000_000_001}) {
            sequence.onMessage(number, 1, 0);
        }
        sequence.onMessage(0, 1, Sequence.PATIENCE_NS);
        sequence.onMessage(1, 1, Sequence.PATIENCE_NS);
        assertThat(sequence.takeLost(Long.MAX_VALUE)).isZero();

        sequence.onMessage(3, 1, Sequence.PATIENCE_NS);
        assertThat(sequence.takeLost(Long.MAX_VALUE)).isOne();
    }

    @Test
    void recordsThatCouldNotBeCountedAreNoLosses() {
        sequence.onMessage(0, Sequence.UNKNOWN, 0);
        sequence.onMessage(25, 5, 0);
        sequence.onMessage(30, 5, 0);
        assertThat(sequence.takeLost(Long.MAX_VALUE)).isZero();
    }
}
