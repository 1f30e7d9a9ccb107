package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.learning.Checkpoint;
import io.flowtell.internal.pipeline.WriterLock;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

class LearnWhileClassifyingTest {
    private static final int FLOWS = 900;
    private static final List<String> APPS = List.of("alpha.example", "beta.example", "gamma.example");

    /** The server port of flows that hide their name, plus their application's number. */
    private static final int HIDDEN = 8000;

    @TempDir
    Path folder;

    @Test
    void flowsWithoutANameGetTheLabelsOfThoseWithOne() throws IOException {
        Path stats = folder.resolve("stats.json");

        Run run = learn(capture("a", 0, 0), "--stats", stats);

        assertThat(shareRightLate(run)).isGreaterThan(0.9);
        assertThat(shareRightLate(flowtell("classify", folder.resolve("a.pcap"), "--format", "csv")))
                .isZero();
        assertThat(run.err())
                .contains("a learnt snapshot takes over", "learnt 600 named flows of 3 labels", "--checkpoint");
        assertThat(rows(run)).hasSize(FLOWS);
        assertThat(learning(stats).get("sampled_flows").asInt()).isEqualTo(FLOWS);
    }

    @Test
    void aReplayIsRepeatableWhateverTheWorkers() throws IOException {
        Path capture = capture("a", 0, 0);

        assertThat(rows(learn(capture, "--workers", 3))).isEqualTo(rows(learn(capture, "--workers", 0)));
    }

    @Test
    void aResumedRunEndsAsAnUnbrokenOneAndFollowsAChange() throws IOException {
        Path first = capture("a", 0, 0);
        Path second = capture("b", 1, 1);
        Path broken = folder.resolve("broken");
        Path unbroken = folder.resolve("unbroken");

        learn(first, "--checkpoint", broken);
        Run resumed = learn(second, "--checkpoint", broken, "--stats", folder.resolve("b.json"));
        learn(first, second, "--checkpoint", unbroken, "--stats", folder.resolve("u.json"));

        assertThat(broken).hasSameBinaryContentAs(unbroken);
        assertThat(learning(folder.resolve("b.json")).get("right_flows"))
                .isEqualTo(learning(folder.resolve("u.json")).get("right_flows"));
        assertThat(resumed.err()).contains("resumed from", "learnt 1,200 named flows");
        assertThat(rows(resumed)).allMatch(row -> row.endsWith(",arf"));
        assertThat(shareRightLate(resumed)).isGreaterThan(0.9);
    }

    @Test
    void aNameThatComesAfterTheVerdictLabelsNothingHoweverSoonTheFlowEnds() throws IOException {
        List<TestPacket> packets = Conversation.tcp()
                .handshake()
                .after(Duration.ofSeconds(3))
                .request("GET / HTTP/1.1\r\nHost: late.example\r\n\r\n", 99)
                .close()
                .packets();

        assertThat(learn(Files.write(folder.resolve("late.pcap"), Captures.pcap(packets)))
                        .err())
                .contains("learnt nothing");
    }

    @Test
    void aCheckpointOfVersion1GoesOn() throws IOException {
        Path checkpoint = Files.copy(testdata("version1.checkpoint"), folder.resolve("checkpoint"));

        Run run = learn(testdata("names/second.pcap"), "--checkpoint", checkpoint);

        assertThat(run.err()).containsPattern("resumed from .*: learnt [1-9]\\d\\d named flows of 8 labels");
        assertThat(rows(run)).anyMatch(row -> row.contains(",video.example,") && row.endsWith(",arf"));
    }

    @Test
    void aModelThatDoesAsWellGoesOnServing() throws IOException {
        Path model = folder.resolve("model");
        flowtell("train", capture("a", 0, 0), "-o", model, "--packets", 3, "--combinations", 0)
                .succeeded();

        Run run = learn(capture("b", 1, 0), "-m", model);

        assertThat(rows(run)).noneMatch(row -> row.endsWith(",arf"));
        assertThat(run.err()).doesNotContain("takes over").contains("learnt 600");
    }

    @Test
    void aSnapshotCallsFlowsUnknownThatAreUnlikeAnyThatItLearnt() throws IOException {
        Path checkpoint = folder.resolve("checkpoint");
        learn(capture("a", 0, 0), "--checkpoint", checkpoint);
        Path dns = Files.write(
                folder.resolve("dns.pcap"),
                Captures.pcap(Conversation.udp().data(30, -60).packets()));

        Run run = learn(dns, "--checkpoint", checkpoint);

        assertThat(rows(run)).singleElement().asString().contains(",unknown,").endsWith(",arf");
        assertThat(run.err()).contains("learnt nothing");
    }

    @Test
    void aLiveRunLearnsAndTheNextServesWhatItLearntFromTheStart() throws IOException {
        Path checkpoint = folder.resolve("checkpoint");

        learn(capture("a", 0, 0), "--speed", 100, "--checkpoint", checkpoint);
        Run next = learn(capture("b", 1, 0), "--speed", 1000, "--checkpoint", checkpoint);

        assertThat(next.err()).contains("starting with arf");
        assertThat(shareRightLate(next)).isGreaterThan(0.9);
    }

    @Test
    void aFileThatIsNoWholeCheckpointIsRefusedAndKept() throws IOException {
        Path capture = capture("a", 0, 0);
        Path checkpoint = folder.resolve("checkpoint");
        learn(capture, "--checkpoint", checkpoint);
        byte[] cut = Arrays.copyOf(Files.readAllBytes(checkpoint), 1000);
        Files.write(checkpoint, cut);
        Path notes = Files.writeString(folder.resolve("notes"), "keep me");

        flowtell("classify", capture, "--learn", "--checkpoint", checkpoint).failed(1, "is damaged");
        flowtell("classify", capture, "--learn", "--checkpoint", notes).failed(1, "not a Flowtell checkpoint");
        flowtell("classify", capture, "--learn", "--checkpoint", capture).failed(1, "also an input");
        assertThat(checkpoint).hasBinaryContent(cut);
        assertThat(notes).hasContent("keep me");
    }

    @Test
    void aCheckpointHasOneWriterAtATime() throws IOException {
        Path capture = capture("a", 0, 0);
        Path checkpoint = folder.resolve("checkpoint");
        learn(capture, "--checkpoint", checkpoint);

        try (WriterLock _ = Checkpoint.lock(checkpoint)) {
            flowtell("classify", capture, "--learn", "--checkpoint", checkpoint)
                    .failed(1, "another process is writing");
            flowtell("learn", capture, "--checkpoint", checkpoint).failed(1, "another process is writing");
            flowtell("learn", "--checkpoint", checkpoint).succeeded();
        }

        flowtell("learn", capture, "--checkpoint", checkpoint).succeeded();
        assertThat(learn(capture, "--checkpoint", checkpoint).err()).contains("learnt 1,800 named flows");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--workers=1", "--speed=1000"})
    void aRunWhoseLastCheckpointFailsStillReports(String kindOfRun) throws IOException {
        Path kept = Files.createDirectory(folder.resolve("kept"));
        OutputStream movesTheFolder = new OutputStream() {
            @Override
            public void write(int ignored) {
                kept.toFile().renameTo(folder.resolve("moved").toFile());
            }
        };
        Path page = folder.resolve("page.html");
        Path stats = folder.resolve("stats.json");

        Run run = Run.writingTo(
                movesTheFolder,
                "classify",
                testdata("names/first.pcap"),
                kindOfRun,
                "--learn",
                "--format=csv",
                "--checkpoint",
                kept.resolve("c"),
                "--html",
                page,
                "--stats",
                stats);

        assertThat(run.status()).isOne();
        assertThat(run.err()).contains("cannot write " + kept.resolve("c"));
        assertThat(page).content().contains("Top servers");
        assertThat(learning(stats).get("failed_checkpoints").asInt()).isOne();
    }

    @Test
    void optionsThatCannotWorkAreRefused() throws IOException {
        Path table = Files.writeString(folder.resolve("table.csv"), "a,b,label\n1,2,x\n");

        flowtell("classify", testdata("sample.pcap"), "--checkpoint", folder.resolve("c"))
                .failed(2, "need --learn");
        flowtell("classify", table, "--learn").failed(2, "flowtell learn");
        flowtell("classify", "--listen", "udp://127.0.0.1:0", "--learn").failed(2, "flowtell learn");
    }

    private static Run learn(Object... args) {
        return flowtell(Stream.concat(Stream.of("classify", "--learn", "--format", "csv"), Stream.of(args))
                        .toArray())
                .succeeded();
    }

    private static JsonNode learning(Path stats) throws IOException {
        return new ObjectMapper().readTree(stats.toFile()).get("learning");
    }

    /** In order of time. */
    private static List<String> rows(Run run) {
        return run.out().lines().skip(1).sorted().toList();
    }

    /** Among the flows of the last third that hide their name. */
    private static double shareRightLate(Run run) {
        return rows(run).stream()
                .skip(FLOWS * 2 / 3)
                .map(row -> row.split(",", -1))
                .filter(cells -> Integer.parseInt(cells[4]) >= HIDDEN)
                .mapToInt(cells -> cells[6].equals(APPS.get(Integer.parseInt(cells[4]) - HIDDEN)) ? 1 : 0)
                .average()
                .orElseThrow();
    }

    /**
     * Ten flows a second, of which every third hides its name.
     *
     * @param shift gives each application the sizes of another
     */
    private Path capture(String name, int hour, int shift) throws IOException {
        Random random = new Random(hour);
        List<TestPacket> packets = new ArrayList<>();
        for (int flow = 0; flow < FLOWS; flow++) {
            int app = random.nextInt(APPS.size());
            int kind = (app + shift) % APPS.size();
            boolean hidden = flow % 3 == 0;
            packets.addAll(Conversation.tcp("192.0.2.1:" + (10_000 + flow), "192.0.2.2:" + (hidden ? HIDDEN + app : 80))
                    .at(Conversation.START_NS + hour * 3_600_000_000_000L + flow * 100_000_000L)
                    .handshake()
                    .request(
                            hidden ? "?" : "GET / HTTP/1.1\r\nHost: " + APPS.get(app) + "\r\n\r\n",
                            200 + 100 * kind + random.nextInt(20))
                    .data(-900 + 200 * kind, -1 - random.nextInt(1400))
                    .close()
                    .packets());
        }
        return Files.write(folder.resolve(name + ".pcap"), Captures.pcap(packets));
    }
}
