package io.flowtell.cli;

import static io.flowtell.cli.MockController.reply;
import static io.flowtell.cli.Run.flowtell;
import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A controller's saved replies, and what is refused of its URL. */
class ControllerTest {
    @TempDir
    Path folder;

    @Test
    void labelsEachPeriodOfAFlowFromThoseBefore() throws IOException {
        Path model = WindowModel.write(folder.resolve("window.model"));
        Path polls = Files.createDirectory(folder.resolve("polls"));
        for (int period = 1; period <= 3; period++) {
            Files.writeString(polls.resolve(period + 8 + ".json"), reply(period, 40_000, 100));
        }
        Files.writeString(polls.resolve("notes.json"), "{\"site\": 1}");

        Run run = flowtell("classify", "-m", model, polls, "--format", "jsonl", "--at-end")
                .succeeded();

        assertThat(FlowExportRig.columns(run.out(), "ts", "src_port", "label", "duration", "src_bytes", "dst_bytes"))
                .containsExactly(
                        "1999-12-31T23:59:45.000000Z,40000,early,15.0,200,3000",
                        "2000-01-01T00:00:00.000000Z,40000,early,15.0,200,3000",
                        "2000-01-01T00:00:15.000000Z,40000,later,15.0,200,3000");
        assertThat(run.err()).hasLineCount(1).contains("notes.json", "passed over");
    }

    @Test
    void pairsNoDirectionWithThatOfAnotherReply() throws IOException {
        String clientSends = reply(1, 40_000, 600)
                .replace("\"packet_count\": 3", "\"packet_count\": 0")
                .replace("3042", "0");
        String serverSends = reply(1, 40_000, 600).replace(": 15,", ": 20,");
        Path file = Files.writeString(folder.resolve("polls.json"), clientSends + serverSends);

        Run run = flowtell(
                        "classify",
                        "-m",
                        FlowExportRig.model(folder.resolve("m")),
                        file,
                        "--format",
                        "jsonl",
                        "--at-end")
                .succeeded();

        assertThat(FlowExportRig.columns(run.out(), "src_port", "label", "duration", "src_packets", "dst_packets"))
                .containsExactlyInAnyOrder("40000,large,15.0,2,0", "40000," + FlowExportRig.SMALL + ",5.0,0,3");
    }

    @Test
    void trainsOnLabelFoldersAndEvaluatesByALabelTable() throws IOException {
        for (int file = 0; file < 12; file++) {
            Path label = Files.createDirectories(folder.resolve(file % 2 == 0 ? "data/chat" : "data/upload"));
            recording(label.resolve(file + ".json"), 40_000 + file, (file % 2 == 0 ? 100 : 1400) + file);
        }
        Path model = folder.resolve("trained.model");
        Path test = recording(folder.resolve("test.jsonl"), 50_000, 1405);
        Path labels = Files.writeString(folder.resolve("labels.csv"), "host,label\n10.0.0.1,upload\n");

        flowtell("train", folder.resolve("data"), "--method", "two-phase", "--features", "netflow", "-o", model)
                .succeeded();

        assertThat(flowtell("evaluate", "-m", model, test, "--label-by", labels)
                        .succeeded()
                        .out())
                .containsPattern("upload .*1\\.000");
        flowtell("evaluate", test, "--label-by", labels).failed(1, "holds flow records");
        flowtell("evaluate", "-m", model, test).failed(2, "show no names", "--label-by");
    }

    @Test
    void learnTakesRepliesForFlowRecords() throws IOException {
        for (String label : List.of("chat", "upload")) {
            recording(Files.createDirectory(folder.resolve(label)).resolve("polls.json"), 40_000, 100 * label.length());
        }

        assertThat(flowtell("learn", folder).succeeded().out()).contains("chat", "upload");
    }

    @Test
    void refusesWrongFilesAndModelsBeforeAnyOutput() throws IOException {
        Path model = FlowExportRig.model(folder.resolve("m"));
        Path good = recording(folder.resolve("good.json"), 40_000, 100);

        flowtell("classify", "-m", model, Files.writeString(folder.resolve("other.json"), "[1]"), "--format", "csv")
                .failed(1, "other.json, line 1", "/stats/flow");
        flowtell("classify", good).failed(2, "flow records do not have");
        flowtell("classify", "-m", model, good, testdata("sample.pcap")).failed(2, "a run of its own");
        flowtell("classify", "-m", model, good, "--poll", "1s").failed(2, "--poll needs");
    }

    @Test
    void aRefusedUrlIsNeitherContactedNorQuoted() throws IOException {
        Path model = FlowExportRig.model(folder.resolve("m"));
        try (MockController controller = new MockController()) {
            String url = controller.url();
            for (Run run : List.of(
                    flowtell("classify", url),
                    flowtell("classify", "-m", model, url, url),
                    flowtell("classify", "-m", model, url, "--poll", "1ms"),
                    flowtell("classify", "-m", model, url, "--html", folder.resolve("page.html")),
                    flowtell("features", "--set", "netflow", url),
                    flowtell("evaluate", "-m", model, url))) {
                assertThat(run.status()).isPositive();
                assertThat(run.err()).hasLineCount(1).doesNotContain("secret");
            }
            assertThat(controller.replies()).isZero();
        }
    }

    private static Path recording(Path file, int port, int ipBytes) throws IOException {
        return Files.write(
                file,
                IntStream.rangeClosed(1, 10)
                        .mapToObj(period -> reply(period, port, ipBytes))
                        .toList());
    }
}
