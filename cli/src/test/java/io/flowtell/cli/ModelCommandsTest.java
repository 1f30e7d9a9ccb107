package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** A model's life on the command line: train, inspect, evaluate, classify. */
class ModelCommandsTest {
    @TempDir
    static Path shared;

    private static Path model;
    private static Run training;

    @TempDir
    Path folder;

    @BeforeAll
    static void train() throws IOException {
        for (String part : List.of("train", "test")) {
            for (String label : List.of("dns", "ssh", "tls")) {
                copy(part + "/" + label, shared.resolve(part).resolve(label));
            }
        }
        model = shared.resolve("model");
        training = flowtell("train", shared.resolve("train"), "-o", model).succeeded();
    }

    @Test
    void trainPrintsItsEstimateAndKeepsProgressApart() {
        assertThat(training.out())
                .startsWith("Validated on")
                .containsSubsequence("per bit", "\nsize ", "\nserved ", "\nsizes3 ", "\nnot served ")
                .containsPattern("(?m)^ssh +\\d+ +6 +[01]\\.\\d{3}$");
        assertThat(training.err()).contains("Reading captures", "Validating", "wrote " + model);
    }

    @Test
    void trainUsesOnlyTheFieldsAndPacketsItIsGiven() throws IOException {
        Path custom = folder.resolve("custom");
        flowtell(
                        "train",
                        shared.resolve("train"),
                        "-o",
                        custom,
                        "--features",
                        "size,server_port",
                        "--packets",
                        1,
                        "--seed",
                        7)
                .succeeded();

        assertThat(ModelFile.read(custom).best().features())
                .extracting(Feature::name)
                .containsExactlyInAnyOrder("server_port", "size_0");
    }

    @Test
    void sizesAndCombinationsSayWhichFieldsAreTried() {
        Path custom = folder.resolve("custom");
        trainWith(custom, "--features proto,size,server_port --packets 1 --sizes 2,9 --combinations 3")
                .succeeded();

        assertThat(flowtell("inspect", custom, "--candidates").succeeded().out().lines())
                .map(line -> line.replaceAll(" .*", ""))
                .filteredOn(name -> !name.contains("_r"))
                .containsExactly("tried", "sizes1_port", "top2", "top2.2", "top2.3");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --method forest                   | pool, gmm, two-phase, medoids, gru
            --method gmm --sizes 2            | only to --method pool
            --method gmm --combinations 2     | only to --method pool
            --method gmm --features acdc      | only the fields size and gap
            --sizes 0,1                       | sizes must be from 1
            --sizes 1000                      | sizes must be from 1
            --combinations -1                 | from 0 to 500
            --features acdc --combinations 56 | not 9 x 56
            """)
    void trainRefusesOptionsThatMakeNoSense(String options, String reason) {
        trainWith(folder.resolve("model"), options).failed(2, reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --method gmm                 | size,gap
            --method GMM --features size | size
            """)
    void aMixtureModelServesLikeAnyOther(String options, String fields) throws IOException {
        Path mixtures = folder.resolve("mixtures");
        trainWith(mixtures, options).succeeded();

        assertThat(flowtell("inspect", mixtures).succeeded().out())
                .contains("components", "and 4 packets that carry data")
                .containsPattern("(?m)^gmm\\d+ +4 .* " + fields + "$");
        assertThat(weightedF1("-m", mixtures)).isGreaterThan(0.9);
        assertThat(flowtell("classify", "-m", mixtures, testdata("sample.pcap"), "--format", "csv")
                        .succeeded()
                        .out())
                .containsPattern(",ssh,.*,gmm\\d+");
    }

    @Test
    void evaluateScoresTheClassifierThatItIsGiven() throws IOException {
        Model starter = ModelFile.starter();
        double best = weightedF1();

        assertThat(weightedF1("--classifier", starter.best().name())).isEqualTo(best);
        assertThat(weightedF1("--classifier", starter.classifiers().getLast().name()))
                .isNotEqualTo(best);
        flowtell("evaluate", shared.resolve("test"), "--classifier", "none").failed(2, "no classifier 'none'");
    }

    @Test
    void aFailedTrainingLeavesTheOldModelAndTheCapturesAlone() throws IOException {
        Path old = Files.writeString(folder.resolve("old"), "old");
        Path data = folder.resolve("data");
        Path capture = Files.copy(
                testdata("sample.pcap"),
                Files.createDirectories(data.resolve("all")).resolve("a.pcap"));

        Run oneLabel = flowtell("train", data, "-o", old);
        flowtell("train", data, "-o", capture).failed(1, "also an input");

        assertThat(oneLabel.status()).isEqualTo(1);
        assertThat(oneLabel.err()).contains("at least two labels");
        assertThat(old).hasContent("old");
        assertThat(capture).hasSameBinaryContentAs(testdata("sample.pcap"));
    }

    @Test
    void inspectDescribesAModelAndByDefaultTheStarter() {
        assertThat(flowtell("inspect", model).succeeded().out())
                .contains("size", "by packet 20 or after 2 s", "300 s", "labelled unknown")
                .endsWith(training.out());
        assertThat(flowtell("inspect").succeeded().out()).contains("server_port", "quic", "other");
    }

    @Test
    void everyCommandRefusesADamagedModelInOneLine() throws IOException {
        Path cut = Files.write(folder.resolve("cut"), Arrays.copyOf(Files.readAllBytes(model), 100));

        flowtell("inspect", cut).failed(1, cut + " is damaged");
        flowtell("evaluate", "-m", cut, shared.resolve("test")).failed(1, "damaged");
        flowtell("classify", "-m", cut, testdata("sample.pcap")).failed(1, "damaged");
    }

    @Test
    void evaluatePrintsScoresAndConfusionForAllAndForLongFlows() throws IOException {
        Path file = folder.resolve("scores.json");
        Run run = flowtell("evaluate", "-m", model, shared.resolve("test"), "--json", file)
                .succeeded();
        JsonNode scores = new ObjectMapper().readTree(file.toFile());
        int all = scores.required("flows").intValue();
        int longOnes = scores.requiredAt("/flows_of_3_or_more_packets/flows").intValue();

        assertThat(List.of("accuracy", "weighted_f1", "macro_f1"))
                .allSatisfy(
                        key -> assertThat(scores.required(key).doubleValue()).isBetween(0.9, 1.0));
        assertThat(longOnes).isBetween(1, all - 1);
        assertThat(run.out())
                .containsSubsequence(
                        "All flows (" + all + ")",
                        "precision",
                        "recall",
                        "F1",
                        "is \\ labelled",
                        "Flows of 3 or more packets (" + longOnes + ")",
                        "precision",
                        "is \\ labelled");
        assertThat(flowtell("evaluate", "-m", model, shared.resolve("test"), "--json", "-")
                        .succeeded()
                        .out())
                .isEqualTo(Files.readString(file));
    }

    @Test
    void evaluateCountsALabelThatTheModelLacksAsWrong() throws IOException {
        copy("test/ntp", folder.resolve("ntp"));
        copy("test/ssh", folder.resolve("SSH"));

        Run run = flowtell("evaluate", "-m", model, folder, "--json", "-").succeeded();
        JsonNode classes = new ObjectMapper().readTree(run.out()).required("classes");

        assertThat(run.err()).containsOnlyOnce("no label").contains("no label ntp");
        assertThat(classes.requiredAt("/ntp/flows").intValue()).isPositive();
        assertThat(classes.requiredAt("/ntp/recall").doubleValue()).isZero();
        assertThat(classes.requiredAt("/ssh/recall").doubleValue()).isGreaterThan(0.9);
    }

    @Test
    void evaluateRefusesToWriteOverItsModel() {
        flowtell("evaluate", "-m", model, shared.resolve("test"), "--json", model)
                .failed(1, "also an input");
    }

    @Test
    void classifyUsesTheModelAndGivesNoHint() {
        Run run = flowtell("classify", "-m", model, testdata("sample.pcap")).succeeded();

        assertThat(run.out().lines().map(line -> line.replaceAll(" .*", "")))
                .containsExactlyInAnyOrder("label", "dns", "ssh", "tls", "unknown", "total");
        assertThat(run.err()).isEmpty();
    }

    private static Run trainWith(Path output, String options) {
        return flowtell(
                Stream.concat(Stream.of("train", shared.resolve("train"), "-o", output), Stream.of(options.split(" ")))
                        .toArray());
    }

    private static double weightedF1(Object... options) throws IOException {
        Run run =
                flowtell(Stream.concat(Stream.of("evaluate", shared.resolve("test"), "--json", "-"), Stream.of(options))
                        .toArray());
        return new ObjectMapper()
                .readTree(run.succeeded().out())
                .required("weighted_f1")
                .doubleValue();
    }

    private static void copy(String testdataFolder, Path target) throws IOException {
        Files.createDirectories(target);
        for (String name : testdata(testdataFolder).toFile().list()) {
            Files.copy(testdata(testdataFolder).resolve(name), target.resolve(name));
        }
    }
}
