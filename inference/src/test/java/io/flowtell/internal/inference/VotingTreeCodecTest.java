package io.flowtell.internal.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class VotingTreeCodecTest {
    private static final Tree STUMP = Tree.voting(
            List.of(new Tree.Split(1, 0.5f, MissingRule.NAN_RIGHT, 1)), new int[] {2, 0}, new float[] {1, 2});
    private static final Tree LEAF = Tree.voting(List.of(), new int[] {1}, new float[] {1.5f});

    /** The stump alone: kind, trees, splits, the split, the votes and the classes. Users' files hold these very words. */
    private static final int[] WORDS = {3, 1, 1, 1, 0x3f000000, 1, 1, 0x3f800000, 0x40000000, 2, 0};

    @Test
    void writesTheDocumentedLayout() throws IOException {
        assertThat(written(List.of(List.of(STUMP)))).isEqualTo(bytes(WORDS));
    }

    @Test
    void readsWhatItWroteAndSharesFirstTrees() throws IOException {
        ByteBuffer in = written(List.of(List.of(STUMP, LEAF), List.of(STUMP)));
        PredictorCodec codec = new PredictorCodec(3);

        TreeEnsemble both = (TreeEnsemble) codec.read(in, 2);
        TreeEnsemble first = (TreeEnsemble) codec.read(in, 2);

        assertThat(both.trees()).usingRecursiveComparison().isEqualTo(List.of(STUMP, LEAF));
        assertThat(first.trees()).containsExactly(both.trees().getFirst());
        assertThat(in.hasRemaining()).isFalse();
    }

    @Test
    void refusesALeafOfAClassThatTheModelLacks() {
        for (int wrong : new int[] {-1, 3, Integer.MAX_VALUE}) {
            int[] words = WORDS.clone();
            words[words.length - 1] = wrong;

            assertThatThrownBy(() -> new PredictorCodec(3).read(bytes(words), 2))
                    .hasMessageContaining("a class that the model lacks");
        }
    }

    @Test
    void refusesEveryTruncation() {
        for (int length = 0; length < WORDS.length; length++) {
            ByteBuffer in = bytes(Arrays.copyOf(WORDS, length));

            assertThatThrownBy(() -> new PredictorCodec(3).read(in, 2))
                    .isInstanceOfAny(BufferUnderflowException.class, IllegalArgumentException.class);
        }
    }

    @Test
    void votingTreesDoNotMixWithOthers() {
        List<Tree> mixed = List.of(LEAF, new Tree(0, List.of(), new float[1]));

        assertThatThrownBy(() -> new TreeEnsemble(3, 2, mixed)).hasMessageContaining("mixed");
    }

    private static ByteBuffer written(List<List<Tree>> ensembles) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        PredictorCodec codec = new PredictorCodec(3);
        for (List<Tree> trees : ensembles) {
            codec.write(new DataOutputStream(bytes), new TreeEnsemble(3, 2, trees));
        }
        return ByteBuffer.wrap(bytes.toByteArray());
    }

    static ByteBuffer bytes(int[] words) {
        ByteBuffer bytes = ByteBuffer.allocate(words.length * Integer.BYTES);
        bytes.asIntBuffer().put(words);
        return bytes;
    }
}
