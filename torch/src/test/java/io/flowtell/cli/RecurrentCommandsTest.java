package io.flowtell.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Recurrent networks from training with PyTorch to verdicts, on synthetic attacks. */
class RecurrentCommandsTest {
    @TempDir
    static Path folder;

    private static Path training;
    private static Path test;
    private static Path classes;
    private static Path model;

    @BeforeAll
    static void trainOnGeneratedCaptures() throws IOException {
        training = new SyntheticAttacks(1).write(folder.resolve("train"), 10);
        test = new SyntheticAttacks(2).write(folder.resolve("test"), 6);
        classes = Files.writeString(
                folder.resolve("classes.csv"), "label,class\nflood,attack\nscan,attack\n*,ordinary\n");
        model = train("attacks", "gru", 10, 6);
    }

    @Test
    void tellsFloodsAndScansFromOrdinaryTrafficBetterThanOneFlowCan() throws IOException {
        JsonNode scores = evaluate(model);
        JsonNode ofOneFlow = evaluate(train("single", "gru", 1, 6));

        assertThat(scores.at("/classes/attack/recall").asDouble()).isGreaterThan(0.95);
        assertThat(scores.at("/classes/ordinary/recall").asDouble()).isGreaterThan(0.95);
        assertThat(scores.get("accuracy").asDouble())
                .isGreaterThan(ofOneFlow.get("accuracy").asDouble() + 0.03);
    }

    @Test
    void evaluateAndClassifyGiveTheSameLabels() throws IOException {
        Path wary = folder.resolve("wary");
        flowtell(
                "train",
                training,
                "--method",
                "lstm",
                "--sequence",
                6,
                "--epochs",
                1,
                "--unknown-rate",
                0.1,
                "-o",
                wary);
        JsonNode evaluated = json(flowtell("evaluate", "-m", wary, test, "--json", "-"));

        for (String label : List.of("ordinary", "flood", "scan")) {
            Map<String, Integer> classified = new TreeMap<>();
            for (int capture = 0; capture < 6; capture++) {
                Path file = test.resolve(label).resolve(capture + ".pcap");
                for (String row : flowtell("classify", "-m", wary, file, "--format", "jsonl")
                        .lines()
                        .toList()) {
                    classified.merge(json(row).get("label").asString(), 1, Integer::sum);
                }
            }
            assertThat(evaluated.at("/classes/" + label + "/labelled_as"))
                    .isEqualTo(new ObjectMapper().valueToTree(classified));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"bigru", "BiLSTM"})
    void theSameSeedGivesTheSameFile(String method) {
        assertThat(train("first", method, 3, 1)).hasSameBinaryContentAs(train("second", method, 3, 1));
    }

    @Test
    void describesTheModelByItsSequence() {
        Path page = folder.resolve("page.html");
        flowtell("evaluate", "-m", model, test, "--classes", classes, "--html", page);

        assertThat(flowtell("inspect", model))
                .contains(
                        "gru10, on 5 features of each of a client's latest 10 flows",
                        "mutual information",
                        "Kept epoch");
        assertThat(page)
                .content()
                .contains("latest 10 flows", "mutual information")
                .doesNotContain("F1 lost", "NaN");
    }

    @Test
    void learnRefusesIt() {
        StringWriter messages = new StringWriter();

        assertThat(run(new ByteArrayOutputStream(), messages, "learn", test, "-m", model, "--features", "counters"))
                .isEqualTo(2);
        assertThat(messages.toString()).hasLineCount(1).contains("reads sequences", "evaluate");
    }

    private static Path train(String name, String method, int length, int epochs) {
        Path file = folder.resolve(name);
        flowtell(
                "train",
                training,
                "--classes",
                classes,
                "--method",
                method,
                "--sequence",
                length,
                "--epochs",
                epochs,
                "--unknown-rate",
                0,
                "-o",
                file);
        return file;
    }

    private static JsonNode evaluate(Path file) throws IOException {
        return json(flowtell("evaluate", "-m", file, test, "--classes", classes, "--json", "-"));
    }

    private static JsonNode json(String text) throws IOException {
        return new ObjectMapper().readTree(text);
    }

    /** The output of a command that must succeed. */
    private static String flowtell(Object... words) {
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        StringWriter messages = new StringWriter();
        assertThat(run(data, messages, words)).as(messages::toString).isZero();
        return data.toString(UTF_8);
    }

    private static int run(ByteArrayOutputStream data, StringWriter messages, Object... words) {
        return Main.run(
                new Terminal(Channels.newChannel(data), new PrintWriter(messages, true)),
                Arrays.stream(words).map(String::valueOf).toArray(String[]::new));
    }
}
