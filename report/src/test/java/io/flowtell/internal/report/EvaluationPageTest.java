package io.flowtell.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.TestData;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import io.flowtell.internal.training.ConfusionMatrix;
import io.flowtell.internal.training.Evaluation;
import io.flowtell.internal.training.LabelledCaptures;
import io.flowtell.internal.training.Progress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvaluationPageTest {

    @TempDir
    private Path folder;

    @Test
    void showsTheEvaluationsFigures() throws IOException {
        Model model = ModelFile.readOrStarter(null);
        Evaluation evaluation = evaluate(model, TestData.testdata("test"));
        ConfusionMatrix all = evaluation.allFlows();
        Document page = Pages.parse(EvaluationPage.html(model, evaluation, "flowtell evaluate"));

        assertThat(Pages.figures(page)).startsWith(Units.score(all.weightedF1()));
        int dns = all.labels().indexOf("dns");
        assertThat(Pages.rows(page, "labels"))
                .hasSize(11)
                .anySatisfy(row -> assertThat(row)
                        .startsWith(
                                "dns",
                                Units.count(all.flows(dns)),
                                Units.score(all.precision(dns)),
                                Units.score(all.recall(dns)),
                                Units.score(all.specificity(dns)),
                                Units.score(all.f1(dns))));
        assertThat(page.select(".heat g title").eachText().stream()
                        .mapToLong(tip -> Long.parseLong(tip.replaceAll(".*: | of .*|,", "")))
                        .sum())
                .isEqualTo(all.flows());
        assertThat(page.select("#pool .dot")).hasSameSizeAs(model.classifiers());
        assertThat(page.select("#calibration .dot"))
                .hasSameSizeAs(evaluation.reliability().bins());
        assertThat(page.select("#calibration > p").text())
                .contains(Units.score(evaluation.reliability().error()));
        assertThat(Pages.rows(page, "fields"))
                .hasSize(Math.min(12, model.validation().ranking().size()));
    }

    @Test
    void shortcutsComeFirstAndBaselinesStandBesideTheScore() throws IOException {
        Model model = ModelFile.readOrStarter(null);
        Evaluation real = evaluate(model, TestData.testdata("test"));
        ConfusionMatrix other = real.longFlows();
        Evaluation evaluation = new Evaluation(
                real.allFlows(),
                other,
                other,
                other,
                real.pool(),
                real.reliability(),
                List.of("One <b>host</b>.", "One day."),
                real.labelled());
        Document page = Pages.parse(EvaluationPage.html(model, evaluation, "flowtell evaluate"));

        assertThat(page.select("main > .warnings:first-child li").eachText()).isEqualTo(evaluation.shortcuts());
        String score = Units.score(other.weightedF1());
        assertThat(page.select(".figures").text()).contains("by port alone: " + score, "With padded hellos " + score);
        assertThat(Pages.rows(page, "scores")).hasSize(4);
    }

    @Test
    void labelsStayText() throws IOException {
        Model starter = ModelFile.readOrStarter(null);
        for (String awkward : Pages.AWKWARD_LABELS) {
            String name = awkward.replace('/', '|');
            Files.copy(
                    TestData.testdata("test/ntp/ntp-1.pcap"),
                    Files.createDirectory(folder.resolve(name.replaceAll("[^ -~]", "")))
                            .resolve("a.pcap"));
        }
        Document page = Pages.parse(EvaluationPage.html(starter, evaluate(starter, folder), "flowtell evaluate"));

        try (Stream<Path> names = Files.list(folder)) {
            List<String> expected =
                    names.map(path -> path.getFileName().toString()).toList();
            assertThat(page.select("#labels bdi").eachText()).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(page.select(".heat text > title").eachText()).containsAll(expected);
        }
    }

    private static Evaluation evaluate(Model model, Path data) throws IOException {
        return Evaluation.of(model, LabelledCaptures.byFolder(List.of(data), Progress.NONE), Progress.NONE);
    }
}
