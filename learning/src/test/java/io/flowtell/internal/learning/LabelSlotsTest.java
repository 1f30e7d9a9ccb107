package io.flowtell.internal.learning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowtell.internal.online.OnlineLearner;
import io.flowtell.internal.training.ConfusionMatrix;
import io.flowtell.internal.training.LabelledData;
import io.flowtell.internal.training.TrainingException;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class LabelSlotsTest {
    private final List<Integer> retired = new ArrayList<>();

    @Test
    void aNameThatBecomesCommonTakesThePlaceOfTheRarest() throws TrainingException {
        LabelSlots slots = new LabelSlots(true);
        for (int name = 0; name < LabelledData.MAX_NAMED_CLASSES; name++) {
            for (int row = 0; row < (name == 7 ? 1 : 20); row++) {
                slots.admit("name" + name, retired::add);
            }
        }

        assertThat(slots.labels().get(slots.admit("new", retired::add))).isEqualTo(LabelledData.OTHER);
        for (int row = 0; row < 5; row++) {
            slots.admit("NEW", retired::add);
        }
        assertThat(retired).containsExactly(7);
        assertThat(slots.countedAs("new")).isEqualTo(slots.labels().get(7)).isEqualToIgnoringCase("new");
        assertThat(slots.countedAs("name7")).isEqualTo(LabelledData.OTHER);
    }

    @Test
    void endlessNamesTakeBoundedRoom() throws IOException {
        LabelSlots slots = new LabelSlots(true);
        for (int name = 0; name < 100_000; name++) {
            slots.admit("name" + name, retired::add);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        slots.write(new DataOutputStream(bytes));

        assertThat(slots.labels()).hasSize(LabelledData.MAX_NAMED_CLASSES + 1);
        assertThat(bytes.size()).isLessThan(200_000);
    }

    @Test
    void otherLabelsAreNeverMergedAndTooManyAreRefused() throws TrainingException {
        LabelSlots slots = new LabelSlots(false);
        for (int label = 0; label < OnlineLearner.MAX_LABELS; label++) {
            assertThat(slots.admit("label" + label, retired::add)).isEqualTo(label);
        }

        assertThatThrownBy(() -> slots.admit("one more", retired::add)).hasMessageContaining("more than 256 labels");
    }

    @Test
    void retiringALabelChangesNoAccuracy() {
        StreamScores scores = new StreamScores();
        Random random = new Random(1);
        for (int row = 1; row <= 5000; row++) {
            scores.add(random.nextInt(4), random.nextInt(5) - 1);
            if (row % 500 == 0) {
                scores.retire(random.nextInt(4));
            }
        }
        ConfusionMatrix matrix = scores.matrix(List.of("a", "b", "c", "d"));

        assertThat(matrix.flows()).isEqualTo(5000);
        assertThat(matrix.accuracy()).isEqualTo(scores.right() / 5000.0);
    }
}
