package io.flowtell.internal.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkCodecTest {
    private static final int CLASSES = 2;
    private static final int STEPS = 3;

    @Test
    void readsAndWritesTheDocumentedLayout() throws IOException {
        RecurrentNetwork network = read(file(), CLASSES, STEPS);
        RecurrentScorer scorer = network.newScorer(1);
        RandomNetworks.put(new float[] {7, Float.NaN, Float.NaN}, scorer, 0);

        scorer.score(1);

        // The input is 2, so the reset and update gates are a half, and the new gate is tanh(2 * 0.25 + 1 / 2).
        double output = Math.tanh(1) / 2;
        assertThat((double) scorer.probability(0, 1)).isCloseTo(1 / (1 + Math.exp(-3 * output)), within(2e-5));
        assertThat(write(network)).isEqualTo(file());
    }

    @Test
    void keepsBothDirectionsOfAnLstm() throws IOException {
        RecurrentNetwork network = RandomNetworks.network(new Random(1), RecurrentWeights.Cell.LSTM, 2, 3, 5, 4);

        assertThat(read(write(network), network.classCount(), network.featureCount()))
                .usingRecursiveComparison()
                .isEqualTo(network);
    }

    @ParameterizedTest
    @CsvSource({
        "4, -1",
        "4, 1",
        "4, 2",
        "8, 0",
        "8, 2",
        "8, 0x7fffffff",
        "12, 0",
        "12, 0x7fffffff",
        "16, -1",
        "16, 0x7fffffff",
        "21, 0x7fc00000",
        "25, 0",
        "29, -1",
        "29, 0",
        "29, 2",
        "29, 0x7fffffff",
        "33, 2",
        "33, 0x7fffffff",
        "37, 0x7fc00000",
        "37, 0x7f800000",
        "37, 0x7e000000",
        "101, 0x7e000000"
    })
    void refusesDamage(int offset, int word) {
        assertRefused(file().putInt(offset, word), CLASSES, STEPS);
    }

    @Test
    void refusesOtherClassesOrFeatures() {
        assertRefused(file(), CLASSES + 1, STEPS);
        assertRefused(file(), CLASSES, STEPS + 1);
    }

    @Test
    void refusesEveryTruncation() {
        for (int length = 0; length < file().limit(); length++) {
            assertRefused(file().limit(length), CLASSES, STEPS);
        }
    }

    /** A GRU of one unit, one input and one direction. */
    private static ByteBuffer file() {
        ByteBuffer out = ByteBuffer.allocate(200);
        out.putInt(6)
                .putInt(0)
                .putInt(1)
                .putInt(STEPS)
                .putInt(1)
                .put((byte) 0)
                .putFloat(3)
                .putFloat(2)
                .putInt(1);
        for (float[] array : new float[][] {{0, 0, 0.25f}, {4, 5, 6}, {1, -2, 0}, {-1, 2, 1}, {-1, 2}, {9, 9}}) {
            out.putInt(array.length);
            for (float value : array) {
                out.putFloat(value);
            }
        }
        return out.flip();
    }

    private static RecurrentNetwork read(ByteBuffer in, int classes, int features) {
        return (RecurrentNetwork) new PredictorCodec(classes).read(in, features);
    }

    private static ByteBuffer write(RecurrentNetwork network) throws IOException {
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        new PredictorCodec(network.classCount()).write(new DataOutputStream(written), network);
        return ByteBuffer.wrap(written.toByteArray());
    }

    private static void assertRefused(ByteBuffer in, int classes, int features) {
        assertThatThrownBy(() -> read(in, classes, features))
                .isInstanceOfAny(IllegalArgumentException.class, BufferUnderflowException.class);
    }
}
