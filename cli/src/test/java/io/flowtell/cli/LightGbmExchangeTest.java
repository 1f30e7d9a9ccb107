package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LightGbmExchangeTest {
    private static final Path SAMPLE = testdata("sample.pcap");

    private static final String BINARY = """
            tree
            version=v4
            num_class=1
            num_tree_per_iteration=1
            label_index=0
            max_feature_idx=1
            objective=binary sigmoid:2
            feature_names=size_0 proto
            feature_infos=none none
            tree_sizes=150

            Tree=0
            num_leaves=3
            num_cat=0
            split_feature=0 1
            threshold=100.5 10
            decision_type=2 2
            left_child=-1 -2
            right_child=1 -3
            leaf_value=-0.5 1 2
            is_linear=0

            end of trees
            """;

    @TempDir
    Path folder;

    @Test
    void aRoundTripKeepsLabelsRulesAndRows() throws IOException {
        Model starter = ModelFile.starter();
        List<String> labels = new ArrayList<>(starter.labels());
        labels.set(0, "a=b=c, 100% +é\nTree=0");
        FlowRules rules = new FlowRules(
                Duration.ofSeconds(7),
                Duration.ofMillis(5500),
                Duration.ofHours(1),
                Duration.ofSeconds(1),
                9,
                new DecodeRules(true, true));
        Path original = folder.resolve("original");
        List<Classifier> treesAlone = starter.classifiers().stream()
                .map(each -> new Classifier(each.name(), each.features(), each.predictor(), each.f1()))
                .toList();
        ModelFile.write(new Model(labels, rules, true, treesAlone, starter.validation()), original);
        String last = starter.classifiers().getLast().name();

        flowtell("inspect", original, "--export-lightgbm", text(), "--classifier", last)
                .succeeded();
        flowtell("import", text(), "-o", model()).succeeded();

        Model back = ModelFile.read(model());
        assertThat(back.labels()).isEqualTo(labels);
        assertThat(back.rules()).isEqualTo(rules);
        assertThat(back.knowsPartialFlows()).isTrue();
        assertThat(rows(model())).hasSizeGreaterThan(200).isEqualTo(rows(original, "--classifier", last));
        assertThat(flowtell("inspect", "--export-lightgbm", "-").succeeded().out())
                .contains("flowtell_classifier=" + starter.best().name() + "\n");
    }

    @Test
    void anImportedModelIsServedAndShowsNoScores() throws IOException {
        imported(BINARY, "--labels", "small, large").succeeded();

        // 1 / (1 + e^(-2 x)) for the leaves -0.5 and 1.
        assertThat(rows(model()))
                .anyMatch(row -> row.contains(",small,0.731,"))
                .anyMatch(row -> row.contains(",tcp,large,0.881,"));
        assertThat(rows(model(), "--speed", "1000", "--objective", "ratio")).isEqualTo(rows(model()));
        assertThat(flowtell("classify", SAMPLE, "-m", model(), "--min-f1", "0.5")
                        .succeeded()
                        .err())
                .contains("F1 is not known");
        assertThat(flowtell("inspect", model()).succeeded().out())
                .contains("imported from LightGBM")
                .doesNotContain("NaN")
                .doesNotContainPattern("[01]\\.\\d{3}");
        assertThat(flowtell("profile", "-m", model(), "-o", folder.resolve("profile"))
                        .succeeded()
                        .out())
                .containsPattern("lightgbm +- +256");
    }

    @Test
    void theLabelsAreAskedForAndCounted() throws IOException {
        imported(BINARY).failed(2, "carries no labels", "2 classes", "--labels");
        imported(BINARY, "--labels", "a,b,c").failed(2, "3 labels", "2 classes");
        imported(BINARY, "--labels", "a,a").failed(2, "repeated");
        assertThat(model()).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource({
        "size_0 proto, Column_0 size_20, 'Column_0'', ''size_20'",
        "size_0 proto, proto proto, repeated",
        "size_0 proto, proto, feature_names",
        "binary sigmoid:2, lambdarank, lambdarank",
        "sigmoid:2, sigmoid:0, sigmoid",
        "num_class=1, num_class=3, number of classes",
        "iteration=1, iteration=0, num_tree_per_iteration",
        "max_feature_idx=1, max_feature_idx=2000000000, max_feature_idx",
        "tree_sizes=150, tree_sizes=150 150, 1 trees",
        "Tree=0, Tree=1, tree 0 is missing",
        "num_leaves=3, num_leaves=2000000000, num_leaves",
        "split_feature=0 1, split_feature=0 2, split_feature",
        "threshold=100.5, threshold=nan, threshold",
        "decision_type=2 2, decision_type=2 1, categorical",
        "is_linear=0, is_linear=1, linear",
        "right_child=1 -3, right_child=1 0, twice",
        "right_child=1 -3, right_child=-2 -3, all its leaves",
        "right_child=1 -3, right_child=1 -4, right_child",
        "leaf_value=-0.5, leaf_value=3e37, too large",
        "tree_sizes=150, flowtell_timeouts=PT1S PT1S P999999999D PT1S, timeout",
        "tree_sizes=150, flowtell_labels=a %zz, URL-encoded",
        "end of trees, '', cut short",
    })
    void aModelThatCannotBeServedIsRefused(String good, String bad, String words) throws IOException {
        imported(BINARY.replace(good, bad), "--labels", "a,b").failed(1, "cannot import", words);
    }

    @Test
    void theDeepestTreeGoesInAndOutAgain() throws IOException {
        int splits = 131_071;
        String chain = BINARY.substring(0, BINARY.indexOf("num_leaves")) + "num_leaves=" + (splits + 1)
                + line("split_feature", splits, _ -> 0)
                + line("threshold", splits, i -> i)
                + line("decision_type", splits, _ -> 2)
                + line("left_child", splits, i -> ~i)
                + line("right_child", splits, i -> i + 1 < splits ? i + 1 : ~splits)
                + line("leaf_value", splits + 1, i -> i % 2 * 2 - 1)
                + "\nend of trees";
        imported(chain, "--labels", "even,odd").succeeded();
        List<String> rows = rows(model());

        imported(flowtell("inspect", model(), "--export-lightgbm", "-")
                        .succeeded()
                        .out())
                .succeeded();

        assertThat(rows(model())).isEqualTo(rows).anyMatch(row -> row.contains(",odd,"));
    }

    @Test
    void otherFilesAndMisuseAreRefused() throws IOException {
        Files.writeString(text(), BINARY.replace("\n", "\r\n"));
        flowtell("classify", SAMPLE, "-m", text()).failed(1, "LightGBM", "flowtell import");
        flowtell("import", text(), "-o", text(), "--labels", "a,b").failed(1, "also an input");
        flowtell("import", SAMPLE, "-o", model()).failed(1, "not a LightGBM text model");
        flowtell("inspect", "--export-lightgbm", text(), "--classifier", "none").failed(2, "no classifier 'none'");
        flowtell("inspect", "--classifier", "none").failed(2, "--export-lightgbm");
        try (RandomAccessFile huge = new RandomAccessFile(text().toFile(), "rw")) {
            huge.setLength(3L << 30);
        }
        flowtell("import", text(), "-o", model()).failed(1, "over 128 MB");
    }

    @Test
    void mixturesAreNotExported() {
        flowtell("train", testdata("train"), "--method", "gmm", "-o", model()).succeeded();

        flowtell("inspect", model(), "--export-lightgbm", text()).failed(2, "Gaussian mixtures");
        assertThat(text()).doesNotExist();
    }

    private Path text() {
        return folder.resolve("lightgbm.txt");
    }

    private Path model() {
        return folder.resolve("model");
    }

    private Run imported(String content, Object... options) throws IOException {
        Files.writeString(text(), content);
        return flowtell(Stream.concat(Stream.of("import", text(), "-o", model()), Stream.of(options))
                .toArray());
    }

    private static List<String> rows(Path model, Object... options) {
        Object[] all = Stream.concat(Stream.of("classify", SAMPLE, "-m", model, "--format", "csv"), Stream.of(options))
                .toArray();
        return flowtell(all).succeeded().out().lines().sorted().toList();
    }

    private static String line(String key, int count, IntUnaryOperator value) {
        return IntStream.range(0, count)
                .map(value)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(" ", "\n" + key + "=", ""));
    }
}
