package io.flowtell.internal.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileTest {
    private static Model model;
    private static Profile measured;

    @TempDir
    Path folder;

    @BeforeAll
    static void measure() throws IOException, InterruptedException {
        model = ModelFile.starter();
        measured = Profiler.measure(model, () -> {});
    }

    @Test
    void measuresEveryClassifierAtEveryBatchSize() {
        assertThat(measured.combinations()).hasSize(model.classifiers().size() * Profile.BATCH_SIZES.size());
        assertThat(measured.combinations()).allMatch(combination -> combination.decisionNs() > 1);
    }

    @Test
    void theEstimateOfMemoryIsNearTheMeasure() {
        List<Combination> estimated = Profile.estimate(model).combinations();
        for (int i = 0; i < estimated.size(); i++) {
            long measuredBytes = measured.combinations().get(i).workerBytes();
            assertThat(estimated.get(i).workerBytes())
                    .as(estimated.get(i).toString())
                    .isBetween(measuredBytes / 2, measuredBytes * 3);
        }
    }

    @Test
    void aNarrowerModelKeepsItsClassifiersFigures() {
        Combination last = measured.combinations().getLast();

        assertThat(measured.narrowedTo(model.only(last.name())).combinations().getLast())
                .isEqualTo(new Combination(
                        0, last.name(), last.f1(), last.batchSize(), last.decisionNs(), last.workerBytes()));
    }

    @Test
    void partFilledBatchesLieBetweenTheBatchSizes() {
        Profile profile = new Profile(List.of(
                new Combination(0, "a", 1, 1, 10, 1),
                new Combination(0, "a", 1, 4, 16, 1),
                new Combination(0, "a", 1, 8, 99, 1),
                new Combination(1, "b", 1, 2, 1, 1)));

        assertThat(profile.decisionNsByRows(profile.combinations().get(1))).containsExactly(0, 10, 12, 14, 16);
    }

    @Test
    void aFileBelongsToOneModelAndOneHost() throws IOException {
        Path file = folder.resolve("profile");
        ProfileFile here = new ProfileFile(model);
        ProfileFile elsewhere = new ProfileFile(model, "another processor");
        ProfileFile otherModel = new ProfileFile(model.alsoDecoding(new DecodeRules(true, true)));
        here.write(measured, file);

        assertThat(here.read(file)).isEqualTo(measured);
        assertThatThrownBy(() -> elsewhere.read(file)).hasMessageContaining("another host");
        assertThatThrownBy(() -> otherModel.read(file)).hasMessageContaining("another model");
        assertThat(List.of(here.name(), elsewhere.name(), otherModel.name())).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({
        "format=1, format=2, not a profile that this Flowtell reads",
        "\\.256\\.ns=, .257.ns=, damaged",
        "\\.4\\.bytes=\\d+, .4.bytes=0, damaged",
        "\\.4\\.ns=\\d+, .4.ns=fast, damaged",
        "host=, \\\\u12=, damaged"
    })
    void aChangedFileIsRefusedWithTheRemedy(String pattern, String replacement, String words) throws IOException {
        Path file = folder.resolve("profile");
        ProfileFile format = new ProfileFile(model);
        format.write(measured, file);
        Files.writeString(file, Files.readString(file).replaceAll(pattern, replacement));

        assertThatThrownBy(() -> format.read(file))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll(words, "flowtell profile");
    }
}
