package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Training on captures that nobody has labelled. */
class NamesTest {
    @TempDir
    Path folder;

    @Test
    void aModelTrainedByNamesLabelsAnotherRecordingFromItsHeaders() throws IOException {
        Run training =
                flowtell("train", testdata("names/first.pcap"), "-o", model()).succeeded();
        JsonNode scores = evaluate(testdata("names/second.pcap"), "--label-by", testdata("names/second.csv"));

        assertThat(training.out())
                .contains(
                        "by TLS server name",
                        "by QUIC server name",
                        "by HTTP host",
                        "by DNS answer",
                        "the last quarter");
        assertThat(scores.get("flows").asInt()).isEqualTo(240);
        assertThat(scores.get("weighted_f1").asDouble()).isGreaterThanOrEqualTo(0.9);
        assertThat(scores.at("/padded_hellos/weighted_f1").asDouble()).isGreaterThanOrEqualTo(0.9);
        assertThat(scores.at("/port_only/weighted_f1").asDouble()).isLessThan(0.5);
    }

    @Test
    void aRuleFileNamesApplicationsAndItsLabelsStayText() throws IOException {
        String label = "=<b>\"web\", & more</b>";
        Path rules = Files.writeString(
                folder.resolve("rules.csv"),
                "label,match\n\"" + label.replace("\"", "\"\"") + "\",shop.test forum.test\n");
        Path capture = testdata("names/first.pcap");
        flowtell("train", capture, "--rules", rules, "--combinations", 0, "-o", model())
                .succeeded();

        JsonNode scores = evaluate(capture, "--rules", rules, "--html", folder.resolve("scores.html"));
        String rows = flowtell(
                        "classify", "-m", model(), capture, "--format", "csv", "--html", folder.resolve("traffic.html"))
                .succeeded()
                .out();

        assertThat(scores.get("classes").get(label).get("flows").asInt()).isEqualTo(120);
        assertThat(scores.get("shortcuts").get(0).asString()).startsWith("About 100% of the training flows");
        assertThat(rows).contains(",\"'=<b>\"\"web\"\", & more</b>\",");
        for (String page : List.of("scores.html", "traffic.html")) {
            assertThat(folder.resolve(page)).content().contains("=&lt;b&gt;").doesNotContain("<b>\"web");
        }
    }

    @Test
    void capturesCutToTheirHeadersAreRefusedWithTheRemedy() {
        Run run = flowtell("train", testdata("train/ssh"), "-o", model());

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("shows a name; capture whole packets");
        assertThat(model()).doesNotExist();
    }

    @Test
    void foldersThatAreNamedByDateAreNoLabels() throws IOException {
        Path day = Files.createDirectories(folder.resolve("captures/2024-01-31"));
        Files.copy(testdata("names/first.pcap"), day.resolve("office.pcap"));

        assertThat(flowtell("train", day.getParent(), "--combinations", 0, "-o", model())
                        .succeeded()
                        .out())
                .contains("bank.test");
    }

    @Test
    void aTableOfLabelsIsNeverOverwritten() throws IOException {
        Path table = Files.copy(testdata("names/second.csv"), folder.resolve("labels.csv"));

        assertThat(flowtell("train", testdata("names/second.pcap"), "--label-by", table, "-o", table)
                        .err())
                .contains("is also an input");
        assertThat(table).hasSameBinaryContentAs(testdata("names/second.csv"));
    }

    private JsonNode evaluate(Object... arguments) throws IOException {
        Object[] all = Stream.concat(Stream.of("evaluate", "-m", model(), "--json", "-"), Stream.of(arguments))
                .toArray();
        return new ObjectMapper().readTree(flowtell(all).succeeded().out());
    }

    private Path model() {
        return folder.resolve("model");
    }
}
