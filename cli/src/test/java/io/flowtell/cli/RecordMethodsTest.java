package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** The two-phase and medoids methods, from training to verdicts. */
class RecordMethodsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"two-phase", "medoids"})
    void learnsTheRecordedProtocolsTheSameEachTime(String method) throws IOException {
        flowtell("train", testdata("train"), "--method", method, "--trials", 5, "-o", folder.resolve("again"))
                .succeeded();
        train(testdata("train"), "--method", method, "--trials", 5);
        JsonNode scores = evaluate(testdata("test"));

        assertThat(model()).hasSameBinaryContentAs(folder.resolve("again"));
        assertThat(scores.get("weighted_f1").asDouble()).isGreaterThan(0.85);
        assertThat(scores.get("kappa").asDouble())
                .isBetween(0.8, scores.get("accuracy").asDouble());
        assertThat(scores.at("/classes/dns/specificity").asDouble()).isGreaterThan(0.95);
    }

    @Test
    void theExportedStatisticsGetTheScoresOfTheirCaptures() throws IOException {
        train(testdata("train"), "--method", "two-phase", "--trials", 3);
        Path table = folder.resolve("test.csv");
        flowtell("features", "--set", "netflow", testdata("test"), "-o", table).succeeded();

        assertThat(evaluate(table).get("classes"))
                .isEqualTo(evaluate(testdata("test")).get("classes"));
    }

    @Test
    void verdictsCarryTheFlowClassesThatTheUserHasNamed() throws IOException {
        StringBuilder table = new StringBuilder("bytes,seconds,label\n");
        for (int i = 0; i < 100; i++) {
            table.append(9_000_000 + i).append(",600,video\n");
            table.append(i % 2 == 0 ? 300 + i + ",1,video\n" : "");
            table.append(40_000 + i).append(",20,mail\n");
        }
        assertThat(train(write("train.csv", table), "--method", "two-phase").out())
                .containsPattern("video/1 +100 +9,000,0\\d\\d +600")
                .containsPattern("video/2 +50 +3\\d\\d +1.00");

        flowtell("name", model(), "Video/1=streaming", "video/2==control, <b>").succeeded();
        flowtell("name", model(), "video/3=more").failed(2, "no flow class video/3");
        String rows = classify(write("new.csv", "seconds,bytes\n600,9000050\n1,350\n99999,3\n"))
                .out();

        assertThat(rows.lines().toList())
                .satisfiesExactly(
                        header -> assertThat(header).endsWith(",classifier,flow_class"),
                        row -> assertThat(row).contains(",video,").endsWith(",streaming"),
                        row -> assertThat(row).contains(",video,").endsWith(",\"'=control, <b>\""),
                        row -> assertThat(row).contains(",unknown,").endsWith(",two_phase_t10,"));
    }

    @Test
    void aFlowOnTheNextPortVotesWithItsNeighboursAndFarFlowsAreReportedInGroups() throws IOException {
        Path training = folder.resolve("data");
        for (int capture = 0; capture < 2; capture++) {
            capture(
                    training.resolve("small/" + capture),
                    443,
                    IntStream.range(0, 40).map(i -> 100 + i).toArray());
            capture(
                    training.resolve("large/" + capture),
                    443,
                    IntStream.range(0, 40).map(i -> 900 + 9 * i).toArray());
        }
        Path mixed = capture(folder.resolve("test/small/mixed.pcap"), 443, 110, 120, 1000, 130, 115);
        Path strange = capture(folder.resolve("strange.pcap"), 7777, 3, 3, 3, 3);
        String sizes = "packet_length_max,total_length_of_fwd_packet";

        train(training, "--method", "medoids", "--features", sizes, "--no-grouping");
        assertThat(classify(mixed).out()).containsOnlyOnce(",large,");
        assertThat(evaluate(folder.resolve("test")).get("accuracy").asDouble()).isEqualTo(0.8);

        train(training, "--method", "medoids", "--features", sizes);
        assertThat(classify(mixed).out().lines().skip(1)).hasSize(5).allMatch(row -> row.contains(",small,"));
        assertThat(evaluate(folder.resolve("test")).get("accuracy").asDouble()).isEqualTo(1);
        assertThat(classify(strange).err()).containsPattern("tcp/7777 +4 +\\d+ +1 +192.0.2.2");
    }

    @Test
    void theNamesOfFeaturesSayWhenAPoolDecides() {
        train(testdata("train"), "--features", "proto,server_port", "--combinations", 0);
        assertThat(flowtell("inspect", model()).out()).contains("by packet 20");

        train(testdata("train"), "--features", "proto,tx_packets", "--combinations", 0);
        assertThat(flowtell("inspect", model()).out()).contains("when a record ends", "NetFlow");
    }

    @Test
    void severalOfNfdumpsFilesEachLabelTheirOwnRows() throws IOException {
        Path days = Files.createDirectory(folder.resolve("days"));
        for (int day = 1; day <= 2; day++) {
            StringBuilder rows = new StringBuilder("ts,td,sa,da,sp,dp,pr,ipkt,ibyt,label\n");
            for (int i = 0; i < 60; i++) {
                rows.append("2024-01-0" + day + " 09:30:00,0,192.0.2.1,192.0.2.2," + (4000 + i) + ",53,UDP,1,")
                        .append(i % 2 == 0 ? "60,small\n" : "900,large\n");
            }
            write("days/" + day + ".csv", rows);
        }

        Run run = train(days, "--method", "two-phase");

        assertThat(run.out()).contains("Labelled 120 of 120 flows");
        assertThat(run.err()).doesNotContain("ignored columns");
        assertThat(evaluate(days.resolve("2.csv")).get("accuracy").asDouble()).isEqualTo(1);
    }

    @Test
    void saysWhenALastColumnOfNumbersIsTakenForTheLabels() throws IOException {
        String rows = "1,0\n9,1\n".repeat(30);

        assertThat(train(write("t.csv", "x,flags\n" + rows), "--method", "two-phase")
                        .err())
                .contains("last column, flags, are taken for the labels");
        assertThat(train(write("t.csv", "x,label\n" + rows), "--method", "two-phase")
                        .err())
                .doesNotContain("last column");
    }

    @Test
    void inlineModeRefusesAModelOfWholeFlows() throws IOException {
        Path policy = write("policy.csv", "label,action,value\nlarge,dscp,EF\n");

        flowtell("inline", "-m", FlowExportRig.model(model()), "--queue", 0, "--policy", policy, "--dry-run")
                .failed(2, "too late to act");
    }

    @Test
    void anApplicationsRareLargeFlowsArePartOfItsThumbprint() throws IOException {
        StringBuilder table = new StringBuilder("bytes,label\n");
        for (int i = 0; i < 1000; i++) {
            table.append(i % 250 == 9 ? 50_000_000 : 100 + i)
                    .append(",camera\n")
                    .append(5000 + 7 * i)
                    .append(",plug\n");
        }
        train(write("train.csv", table), "--method", "medoids", "--trials", 1);

        assertThat(classify(write("new.csv", "bytes,x\n49000000,0\n")).out()).doesNotContain(",unknown,");
    }

    @Test
    void aCostlyMistakeIsAvoided() throws IOException {
        StringBuilder table = new StringBuilder("x,label\n");
        for (int i = 0; i < 200; i++) {
            table.append(i % 4 == 0 ? "1,attack\n" : "1,web\n").append("9,web\n");
        }
        Path training = write("train.csv", table);
        Path doubtful = write("new.csv", "x,y\n1,0\n");

        train(training, "--method", "two-phase", "--costs", write("costs.csv", "Actual;Given;Cost\nattack;WEB;10,5\n"));

        assertThat(classify(doubtful).out()).contains(",attack,");
        assertThat(flowtell(
                                "train",
                                training,
                                "--method",
                                "two-phase",
                                "--costs",
                                write("bad.csv", "actual,given,cost\natack,web,2\n"),
                                "-o",
                                model())
                        .err())
                .contains("line 2: the data has no label 'atack'");
    }

    @Test
    void aFeatureThatTheInputLacksIsNamed() throws IOException {
        train(write("train.csv", "jitter,label\n" + "1,a\n9,b\n".repeat(30)), "--method", "two-phase");

        flowtell("classify", "-m", model(), testdata("sample.pcap")).failed(2, "jitter");
        flowtell("evaluate", "-m", model(), testdata("test")).failed(1, "jitter");
        assertThat(flowtell("evaluate", "-m", model(), write("other.csv", "delay,label\n1,a\n"))
                        .err())
                .contains("has no column jitter");
        assertThat(flowtell("inspect", model()).succeeded().out()).contains("tables only");
    }

    /** A flow for each size, on consecutive ports. */
    private static Path capture(Path file, int serverPort, int... sizes) throws IOException {
        Conversation[] flows = IntStream.range(0, sizes.length)
                .mapToObj(i -> Conversation.tcp("192.0.2.1:" + (40_000 + i), "192.0.2.2:" + serverPort)
                        .handshake()
                        .data(sizes[i], -sizes[i]))
                .toArray(Conversation[]::new);
        Files.createDirectories(file.getParent());
        return Files.write(file, Captures.pcap(Traffic.interleave(flows)));
    }

    private Run train(Object... arguments) {
        return flowtell(Stream.concat(Stream.of("train", "-o", model()), Stream.of(arguments))
                        .toArray())
                .succeeded();
    }

    private Run classify(Path source) {
        return flowtell("classify", "-m", model(), source, "--format", "csv").succeeded();
    }

    private JsonNode evaluate(Path data) throws IOException {
        return new ObjectMapper()
                .readTree(flowtell("evaluate", "-m", model(), data, "--json", "-")
                        .succeeded()
                        .out());
    }

    private Path write(String name, CharSequence text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    private Path model() {
        return folder.resolve("model");
    }
}
