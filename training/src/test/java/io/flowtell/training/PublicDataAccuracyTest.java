package io.flowtell.training;

import static io.flowtell.capture.TestData.publicData;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.flowtell.encoder.FlowRules;
import io.flowtell.inference.Classifier;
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

    @Test
    void theCheapestOfTheDefaultPoolStillNamesMostFlows() throws IOException {
        Method method = new PoolMethod(FeatureSet.defaults(), PoolShape.defaultFor(FeatureSet.defaults()));
        Model model = Trainer.train(find("streaming/train"), method, FlowRules.DEFAULT, 1, Progress.NONE);
        Classifier cheapest = model.classifiers().getLast();

        assertThat(cheapest.estimateNs(256)).isLessThan(model.best().estimateNs(256) / 2);
        assertThat(f1(model, find("streaming/test"))).isGreaterThanOrEqualTo(0.945);
        assertThat(f1(model.only(cheapest.name()), find("streaming/test"))).isCloseTo(cheapest.f1(), within(0.05));
    }

    @Test
    void theMixturesDoAsWellOnNewCapturesAsValidationSays() throws IOException {
        Method method = new GmmMethod(FeatureSet.of(List.of("size"), GmmMethod.USUAL_PACKETS));
        Model model = Trainer.train(find("streaming/train"), method, FlowRules.DEFAULT, 1, Progress.NONE);

        assertThat(f1(model, find("streaming/test")))
                .isGreaterThan(0.75)
                .isCloseTo(model.best().f1(), within(0.05));
    }

    private static double f1(LabelledCaptures train, LabelledCaptures test, List<FeatureSet> candidates)
            throws IOException {
        // The rest of a pool has no bearing on its first classifier, as PoolTest shows.
        Model model = Trainer.train(
                train, new PoolMethod(candidates, PoolTest.FULL_ONLY), FlowRules.DEFAULT, 1, Progress.NONE);
        return f1(model, test);
    }

    private static double f1(Model model, LabelledCaptures test) throws IOException {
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
