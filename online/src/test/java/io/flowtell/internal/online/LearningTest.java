package io.flowtell.internal.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowtell.internal.capture.TestData;
import io.flowtell.internal.inference.Forest;
import io.flowtell.internal.inference.Scorer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LearningTest {
    private final Streams stream = new Streams(1);

    @ParameterizedTest
    @EnumSource
    void learnsLabelsThatComeLate(OnlineMethod method) {
        OnlineLearner learner = Streams.learner(method);
        assertThat(learner.predict(stream.row)).isEqualTo(OnlineLearner.NO_LABEL);
        stream.teach(learner, 3000, 3, kind -> kind);

        stream.teach(learner, 2000, 6, kind -> kind < 3 ? kind : 250 + kind);

        assertThat(stream.teach(learner, 500, 6, kind -> kind < 3 ? kind : 250 + kind))
                .isGreaterThan(0.97);
    }

    @ParameterizedTest
    @EnumSource
    void recoversFromDrift(OnlineMethod method) {
        OnlineLearner learner = Streams.learner(method);
        stream.teach(learner, 10_000, 4, kind -> kind);
        assertThat(learner.drifts()).isZero();

        stream.teach(learner, 5000, 4, kind -> 3 - kind);

        assertThat(stream.teach(learner, 500, 4, kind -> 3 - kind)).isGreaterThan(0.97);
        assertThat(learner.drifts() > 0).isEqualTo(method == OnlineMethod.ARF || method == OnlineMethod.HAT);
    }

    @ParameterizedTest
    @EnumSource(names = {"ARF", "HAT"})
    void aBurstOfOneLabelIsNoDrift(OnlineMethod method) {
        OnlineLearner learner = Streams.learner(method);
        stream.teach(learner, 5000, 6, kind -> kind);

        stream.teach(learner, 2000, 2, _ -> 9);

        assertThat(learner.drifts()).isZero();
        for (int left = 100; left > 0; left--) {
            int kind = stream.next(6);
            assertThat(learner.predict(stream.row)).isEqualTo(kind < 2 ? 9 : kind);
        }
    }

    @ParameterizedTest
    @EnumSource
    void forgetsOneLabelAndKeepsTheOthers(OnlineMethod method) {
        OnlineLearner learner = Streams.learner(method);
        stream.teach(learner, 2500, 4, kind -> kind);

        learner.forget(3);

        assertThat(learner.snapshot(3).classCount()).isEqualTo(3);
        for (int left = 200; left > 0; left--) {
            int kind = stream.next(4);
            assertThat(learner.predict(stream.row)).isBetween(kind < 3 ? kind : 0, Math.min(kind, 2));
        }
        IntStream.range(0, 3).forEach(learner::forget);
        assertThat(learner.predict(stream.row)).isEqualTo(OnlineLearner.NO_LABEL);
    }

    @ParameterizedTest
    @EnumSource(names = {"ARF", "HAT", "OZABAG"})
    void staysWithinItsBytesAndStillAdapts(OnlineMethod method) {
        long bytes = 40_000;
        Learner learner = new LearnerSettings(method, 1, 1).create(Streams.FEATURES, bytes);
        stream.teach(learner, 50_000, 2000, kind -> kind / 8);
        long full = learner.bytes();

        stream.teach(learner, 20_000, 4, kind -> 100 + kind);

        assertThat(stream.teach(learner, 500, 4, kind -> 100 + kind)).isGreaterThan(0.97);
        assertThat(full).isGreaterThan(bytes / 3);
        // The monitors of an adaptive tree have a share only of the real budget.
        assertThat(learner.bytes()).isLessThan(method == OnlineMethod.HAT ? bytes + 125 * Adwin.BYTES : bytes);
    }

    @Test
    void aSplitAfterManyRowsKeepsTheProportionsOfTheLabels() {
        OnlineLearner learner = Streams.learner(OnlineMethod.HAT);
        float[] usual = new float[Streams.FEATURES];
        float[] rare = {1, 1, 1, 1, 1};
        for (int step = 0; step < 10_000; step++) {
            learner.testThenTrain(usual, step % 5 % 2);
        }

        for (int step = 0; step < 2000 && leaves(learner) == 1; step++) {
            learner.testThenTrain(rare, 2);
        }

        assertThat(leaves(learner)).isEqualTo(2);
        Scorer scorer = learner.snapshot(3).newScorer(1);
        scorer.score(1);
        assertThat(scorer.bestClass(0)).isZero();
        assertThat(scorer.confidence(0)).isBetween(0.59f, 0.61f);
    }

    @Test
    void growsAgainAfterOneLeafsPastLabelsTookAllItsRoom() {
        Learner learner = Streams.settings(OnlineMethod.HAT).create(Streams.FEATURES, 16_000);
        for (int step = 0; step < 300; step++) {
            learner.testThenTrain(stream.row, step % 30);
        }

        stream.teach(learner, 3000, 4, kind -> 100 + kind);

        assertThat(stream.teach(learner, 500, 4, kind -> 100 + kind)).isGreaterThan(0.97);
    }

    @Test
    void refusesWhatCannotFit() {
        assertThatThrownBy(() -> new LearnerSettings(OnlineMethod.OZABAG, 1000, 1).create(300))
                .hasMessageContaining("use fewer trees");
        assertThatThrownBy(() -> new LearnerSettings(OnlineMethod.KNN, 1, 1).create(50_000))
                .hasMessageContaining("64 MB");
        assertThatThrownBy(() -> LearnerSettings.DEFAULT.create(0)).hasMessageContaining("features");
    }

    @ParameterizedTest
    @EnumSource
    void findsTheTellingFeaturesAmongThousands(OnlineMethod method) {
        OnlineLearner learner = Streams.settings(method).create(2000);
        float[] wide = new float[2000];
        int right = 0;
        for (int step = 0; step < 1000; step++) {
            int kind = stream.next(2);
            Arrays.fill(wide, 1900, 1960, stream.row[0]);
            right += learner.testThenTrain(wide, kind) == kind && step >= 900 ? 1 : 0;
        }
        assertThat(right).isGreaterThan(95);
    }

    /** The least is MOA 2024.07's accuracy, less half a point. */
    @ParameterizedTest
    @CsvSource({"ARF, 0.871", "HAT, 0.804", "OZABAG, 0.785", "KNN, 0.798"})
    void predictsElectricityPricesAsWellAsMoa(OnlineMethod method, double least) throws IOException {
        List<String> lines = Files.readAllLines(TestData.publicData("tables/elec.csv"));
        OnlineLearner learner = new LearnerSettings(method, 10, LearnerSettings.DEFAULT.seed()).create(6);
        float[] row = new float[6];
        int right = 0;
        for (String line : lines.subList(1, lines.size())) {
            String[] cells = line.split(",", -1);
            for (int feature = 0; feature < row.length; feature++) {
                row[feature] = Float.parseFloat(cells[feature]);
            }
            int label = Integer.parseInt(cells[row.length]);
            right += learner.testThenTrain(row, label) == label ? 1 : 0;
        }
        assertThat(right / (lines.size() - 1.0)).isGreaterThan(least);
    }

    private static int leaves(OnlineLearner learner) {
        return ((Forest) learner.snapshot(3)).trees().getFirst().leafCount();
    }
}
