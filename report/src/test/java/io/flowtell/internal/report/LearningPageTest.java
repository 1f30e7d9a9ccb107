package io.flowtell.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.learning.Lesson;
import io.flowtell.internal.learning.LessonReport;
import io.flowtell.internal.learning.Protocol;
import io.flowtell.internal.learning.RowJudge;
import io.flowtell.internal.learning.Student;
import io.flowtell.internal.online.LearnerSettings;
import io.flowtell.internal.training.LabelledRow;
import java.io.IOException;
import java.util.List;
import org.jsoup.nodes.Document;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class LearningPageTest {
    private final Student student = new Student(LearnerSettings.DEFAULT, List.of(Feature.ofStatistic("x")), false);

    @Test
    void drawsTheFrozenModelAndTheDriftAndKeepsLabelsAsText() throws IOException {
        teach(null, 1000, 0);
        Model frozen = student.snapshot(FlowRules.FOR_RECORDS);
        LessonReport report = teach(new RowJudge(frozen, student.features()), 2000, 1);
        Document page = Pages.parse(LearningPage.html(report, "flowtell learn"));

        assertThat(page.select("#f1 .line")).hasSize(4);
        assertThat(page.select("#precision .line.c1, #recall .line.c1")).hasSize(2);
        assertThat(page.select("#f1 .dot.miss")).isNotEmpty();
        assertThat(Pages.rows(page, "scores")).map(row -> row.get(4)).containsExactly("1.000", "0.000", "0.000");
        assertThat(page.select("#label-curves bdi").eachText())
                .containsExactlyInAnyOrderElementsOf(
                        Pages.AWKWARD_LABELS.stream().map(Pages::shown).toList());
    }

    @Test
    void oneRowOrOnlyACheckpointMakesAPage() throws IOException {
        assertThat(Pages.parse(LearningPage.html(teach(null, 1, 0), "")).select("#f1 .dot"))
                .hasSize(3);

        Document page = Pages.parse(LearningPage.html(LessonReport.of(student, 0), ""));
        assertThat(page.select("section")).map(card -> card.id()).containsExactly("labels");
    }

    /** The shift changes which label each value has. */
    private LessonReport teach(@Nullable RowJudge frozen, int rows, int shift) throws IOException {
        Lesson lesson = new Lesson(student, Protocol.DEFAULT, frozen, rows);
        int labels = Pages.AWKWARD_LABELS.size();
        for (int i = 0; i < rows; i++) {
            lesson.onRow(new LabelledRow(
                    Pages.AWKWARD_LABELS.get((i + shift) % labels),
                    new float[] {(float) (i % labels)},
                    0,
                    0,
                    false,
                    false));
        }
        return lesson.report(0);
    }
}
