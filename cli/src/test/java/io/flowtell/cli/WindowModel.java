package io.flowtell.cli;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.encoder.Statistic;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.MissingRule;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import io.flowtell.internal.inference.Tree;
import io.flowtell.internal.inference.TreeEnsemble;
import io.flowtell.internal.inference.Validation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A model of windows of three flows, whose verdicts show how long a history it was given. */
final class WindowModel {
    private WindowModel() {}

    /** It says "early" until the client has had two flows, and then "later". */
    static Path write(Path file) throws IOException {
        List<Feature> statistics = Statistic.COUNTERS.stream()
                .map(statistic -> Feature.ofStatistic(statistic.id()))
                .toList();
        List<Feature> window = Feature.window(statistics, 3);
        int ipBytesTwoBack = 2 * statistics.size() + Statistic.COUNTERS.indexOf(Statistic.IP_BYTES_S);
        Tree tree =
                new Tree(1, List.of(new Tree.Split(ipBytesTwoBack, -1, MissingRule.NAN_LEFT, 1)), new float[] {-1, 2});
        Classifier classifier = new Classifier("window", window, new TreeEnsemble(2, window.size(), List.of(tree)), 1);
        ModelFile.write(
                new Model(
                        List.of("early", "later"),
                        FlowRules.FOR_WINDOWS,
                        true,
                        List.of(classifier),
                        Validation.none("none", 2, List.of())),
                file);
        return file;
    }
}
