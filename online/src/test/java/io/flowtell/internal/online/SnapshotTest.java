package io.flowtell.internal.online;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import io.flowtell.internal.inference.Predictor;
import io.flowtell.internal.inference.Scorer;
import io.flowtell.internal.inference.Validation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SnapshotTest {
    private static final int BATCH = 300;

    @Property(tries = 60, seed = "1")
    void labelsAsItsLearnersCountsDidWhenItWasTaken(
            @ForAll OnlineMethod method,
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 256) int labels,
            @ForAll @IntRange(max = 6000) int rows) {
        OnlineLearner learner = Streams.learner(method);
        Streams stream = new Streams(seed);
        stream.teachUnruly(learner, 0, rows, labels);
        Predictor snapshot = learner.snapshot(labels);
        Scorer scorer = snapshot.newScorer(BATCH);
        int[] expected = fill(scorer, learner, stream);

        stream.teachUnruly(learner, 0, 200, labels);

        assertScores(scorer, expected);
    }

    @ParameterizedTest
    @EnumSource(names = {"ARF", "HAT", "OZABAG"})
    void doesNotFreezeTheLatestLabel(OnlineMethod method) {
        OnlineLearner learner = Streams.learner(method);
        float[] zeros = new float[Streams.FEATURES];
        for (int step = 0; step < 500; step++) {
            learner.testThenTrain(zeros, step % 50 < 40 ? 1 : 2);
        }

        Scorer scorer = learner.snapshot(3).newScorer(1);
        scorer.score(1);

        assertThat(learner.predict(zeros)).isEqualTo(2);
        assertThat(scorer.bestClass(0)).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource
    void survivesAModelFile(OnlineMethod method, @TempDir Path folder) throws IOException {
        for (int rows : new int[] {0, 3000}) {
            OnlineLearner learner = Streams.learner(method);
            Streams stream = new Streams(1);
            stream.teachUnruly(learner, 0, rows, 3);
            List<Feature> features = IntStream.range(0, Streams.FEATURES)
                    .mapToObj(packet -> new Feature(Field.SIZE, packet, 0))
                    .toList();
            Classifier classifier = new Classifier(method.id(), features, learner.snapshot(3), Double.NaN);
            Path file = folder.resolve(rows + ".model");

            ModelFile.write(
                    new Model(
                            List.of("a", "b", "c"),
                            FlowRules.DEFAULT,
                            true,
                            List.of(classifier),
                            Validation.none("none", 3, List.of())),
                    file);

            Scorer scorer = ModelFile.read(file).best().predictor().newScorer(BATCH);
            assertScores(scorer, fill(scorer, learner, stream));
        }
    }

    /** Returns the learner's predictions of the rows, without the vote for latest labels. */
    private static int[] fill(Scorer scorer, OnlineLearner learner, Streams stream) {
        int[] predictions = new int[BATCH];
        for (int row = 0; row < BATCH; row++) {
            stream.nextUnruly(row, 8);
            predictions[row] =
                    learner instanceof TreeLearner trees ? trees.predict(stream.row, 0) : learner.predict(stream.row);
            for (int feature = 0; feature < Streams.FEATURES; feature++) {
                scorer.features()[feature][row] = stream.row[feature];
            }
        }
        return predictions;
    }

    private static void assertScores(Scorer scorer, int[] predictions) {
        for (int rows : new int[] {1, BATCH}) {
            scorer.score(rows);
            for (int row = 0; row < rows; row++) {
                assertThat(scorer.bestClass(row)).isEqualTo(Math.max(0, predictions[row]));
                assertThat(scorer.confidence(row)).isBetween(0f, 1f);
                assertThat(scorer.confidence(row) > 0).isEqualTo(predictions[row] != OnlineLearner.NO_LABEL);
            }
        }
    }
}
