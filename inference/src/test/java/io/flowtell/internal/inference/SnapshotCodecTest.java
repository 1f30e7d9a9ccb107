package io.flowtell.internal.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The predictors that online learners give, of 3 classes and 2 features. Users' files hold these very words. */
class SnapshotCodecTest {
    private static final int QUARTER = 0x3e800000;
    private static final int HALF = 0x3f000000;
    private static final int ONE = 0x3f800000;

    /** Kind, trees, splits, the split, and then the ends, classes and votes, each after its count. */
    private static final int[] FOREST = {4, 1, 1, 1, HALF, 0, 1, 2, 1, 3, 3, 2, 0, 1, 3, ONE, QUARTER, HALF};

    /** Kind, voters, and then the scales, two columns and the classes, each after its count. */
    private static final int[] NEIGHBOURS = {5, 2, 2, 0, ONE, 2, 0, 0, 2, QUARTER, ONE, 2, 2, 1};

    @Test
    void aForestSharesItsVotes() throws IOException {
        Scorer scorer = scoreZeroAndOne(FOREST);

        assertThat(List.of(scorer.bestClass(0), scorer.bestClass(1))).containsExactly(2, 1);
        assertThat(List.of(scorer.confidence(0), scorer.confidence(1))).containsExactly(1f, 2f / 3);
    }

    @Test
    void nearerNeighboursCountForMore() throws IOException {
        Scorer scorer = scoreZeroAndOne(NEIGHBOURS);

        assertThat(List.of(scorer.bestClass(0), scorer.bestClass(1))).containsExactly(2, 1);
        assertThat(scorer.confidence(0)).isCloseTo(0.8f, within(1e-3f));
    }

    @ParameterizedTest
    @CsvSource({
        "3, 2",
        "4, 0x7fc00000",
        "5, 4",
        "6, 2",
        "7, 0",
        "8, -1",
        "8, 4",
        "9, 2",
        "11, 3",
        "11, -1",
        "15, 0",
        "15, 0x40000000",
        "15, 0x7fc00000"
    })
    void refusesADamagedForest(int place, int word) {
        assertRefused(FOREST, place, word);
    }

    @ParameterizedTest
    @CsvSource({
        "1, 0",
        "1, 1001",
        "3, -1",
        "3, 0x7f800000",
        "6, 0x7fc00000",
        "6, 0x44000000",
        "11, 1",
        "12, 3",
        "12, -1"
    })
    void refusesDamagedNeighbours(int place, int word) {
        assertRefused(NEIGHBOURS, place, word);
    }

    @Test
    void refusesEveryTruncation() {
        for (int[] words : List.of(FOREST, NEIGHBOURS)) {
            for (int length = 1; length < words.length; length++) {
                assertRefused(Arrays.copyOf(words, length), 0, words[0]);
            }
        }
    }

    /** Also checks that the predictor is written as it was read. */
    private static Scorer scoreZeroAndOne(int[] words) throws IOException {
        Predictor predictor = new PredictorCodec(3).read(VotingTreeCodecTest.bytes(words), 2);
        ByteArrayOutputStream written = new ByteArrayOutputStream();
        new PredictorCodec(3).write(new DataOutputStream(written), predictor);
        assertThat(ByteBuffer.wrap(written.toByteArray())).isEqualTo(VotingTreeCodecTest.bytes(words));
        Scorer scorer = predictor.newScorer(2);
        scorer.features()[1][1] = 1;
        scorer.score(2);
        return scorer;
    }

    private static void assertRefused(int[] words, int place, int word) {
        ByteBuffer in = VotingTreeCodecTest.bytes(words).putInt(place * Integer.BYTES, word);

        assertThatThrownBy(() -> new PredictorCodec(3).read(in, 2))
                .isInstanceOfAny(IllegalArgumentException.class, BufferUnderflowException.class);
    }
}
