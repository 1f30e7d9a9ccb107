package io.flowtell.training;

import static io.flowtell.capture.TestData.publicData;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.encoder.FlowRules;
import io.flowtell.inference.Model;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Weighted F1 on flows of 3 or more packets, with the default settings. */
class PublicDataAccuracyTest {
    @ParameterizedTest
    @CsvSource({"streaming, 0.945", "iot, 0.80"})
    void theDefaultFeaturesReachTheirTarget(String data, double target) throws IOException {
        assertThat(f1(find(data + "/train"), find(data + "/test"), FeatureSet.defaults()))
                .isGreaterThanOrEqualTo(target);
    }

    @ParameterizedTest
    @CsvSource({"site1, site2", "site2, site1"})
    void theDefaultFeaturesCarryOverToAnotherSite(String trainedOn, String testedOn) throws IOException {
        assertThat(f1(site(trainedOn), site(testedOn), FeatureSet.defaults())).isGreaterThanOrEqualTo(0.80);
    }

    @Test
    void theAcdcFeaturesReachTheirTarget() throws IOException {
        FeatureSet acdc = FeatureSet.of(List.of("acdc"), FeatureSet.USUAL_PACKETS);

        assertThat(f1(find("streaming/train"), find("streaming/test"), List.of(acdc)))
                .isGreaterThanOrEqualTo(0.83);
    }

    private static double f1(LabelledCaptures train, LabelledCaptures test, List<FeatureSet> candidates)
            throws IOException {
        Model model = Trainer.train(train, candidates, FlowRules.DEFAULT, 1, Progress.NONE);
        return Evaluation.of(model, test, Progress.NONE).longFlows().weightedF1();
    }

    private static LabelledCaptures site(String name) throws IOException {
        LabelledCaptures all = find("streaming/train", "streaming/test");
        List<LabelledCaptures.Capture> ofSite = all.captures().stream()
                .filter(capture ->
                        capture.input().path().getFileName().toString().startsWith(name))
                .toList();
        return new LabelledCaptures(all.labels(), ofSite);
    }

    private static LabelledCaptures find(String... folders) throws IOException {
        List<Path> paths = Stream.of(folders).map(folder -> publicData(folder)).toList();
        return LabelledCaptures.find(paths, Progress.NONE);
    }
}
