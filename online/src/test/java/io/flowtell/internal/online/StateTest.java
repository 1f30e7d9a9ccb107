package io.flowtell.internal.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StateTest {
    private static final int LABELS = 40;

    @ParameterizedTest
    @EnumSource
    void goesOnBitForBitAfterBeingRead(OnlineMethod method) throws IOException {
        // The smaller budget keeps every pool full.
        for (long bytes : new long[] {method == OnlineMethod.HAT ? 20_000 : 120_000, 10_000_000}) {
            Learner unbroken = Streams.settings(method).create(Streams.FEATURES, bytes);
            Learner resumed = Streams.settings(method).create(Streams.FEATURES, bytes);
            for (int from = 0; from < 12_000; from += 777) {
                ByteBuffer state = ByteBuffer.wrap(Streams.stateOf(resumed));
                resumed = Streams.settings(method).create(Streams.FEATURES, bytes);
                resumed.read(state);
                assertThat(state.hasRemaining()).isFalse();

                new Streams(from).teachUnruly(unbroken, from, from + 777, LABELS);
                new Streams(from).teachUnruly(resumed, from, from + 777, LABELS);

                assertThat(Streams.stateOf(resumed)).isEqualTo(Streams.stateOf(unbroken));
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void predictingChangesNothingAndAgreesWithTesting(OnlineMethod method) throws IOException {
        OnlineLearner asked = Streams.learner(method);
        OnlineLearner other = Streams.learner(method);
        Streams stream = new Streams(1);
        for (int step = 0; step < 3000; step++) {
            int label = stream.nextUnruly(step, LABELS);
            assertThat(asked.predict(stream.row)).isEqualTo(other.testThenTrain(stream.row, label));
            asked.predict(new float[Streams.FEATURES]);
            asked.testThenTrain(stream.row, label);
        }
        assertThat(Streams.stateOf(asked)).isEqualTo(Streams.stateOf(other));
    }

    @ParameterizedTest
    @EnumSource
    void damagedStateIsRefusedOrStillMakesAWorkingLearner(OnlineMethod method) throws IOException {
        OnlineLearner learner = Streams.learner(method);
        new Streams(1).teachUnruly(learner, 0, 1800, 5);
        byte[] state = Streams.stateOf(learner);
        Random random = new Random(1);
        int refused = 0;
        for (int trial = 0; trial < 200; trial++) {
            byte[] damaged = state.clone();
            damaged[random.nextInt(state.length)] = (byte) (trial % 2 == 0 ? random.nextInt() : 0xff);
            OnlineLearner read;
            try {
                read = Streams.settings(method).read(Streams.FEATURES, ByteBuffer.wrap(damaged));
            } catch (IllegalArgumentException | BufferUnderflowException e) {
                refused++;
                continue;
            }
            new Streams(trial).teachUnruly(read, 2200, 2350, 5);
            assertThat(read.snapshot(OnlineLearner.MAX_LABELS).featureCount()).isEqualTo(Streams.FEATURES);
        }
        assertThat(refused).isGreaterThan(20);
        assertThatThrownBy(() ->
                        Streams.settings(method).read(Streams.FEATURES, ByteBuffer.wrap(state, 0, state.length - 1)))
                .isInstanceOf(BufferUnderflowException.class);
    }
}
