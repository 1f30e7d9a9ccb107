package io.flowtell.internal.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.MemorySource;
import io.flowtell.internal.capture.TestData;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Traffic;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowCounter;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.encoder.Statistic;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.MissingRule;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.Tree;
import io.flowtell.internal.inference.TreeEnsemble;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LabelSplitTest {
    /** So small that most chunks go through the file. */
    private static final int CHUNK_BYTES = 4096;

    @TempDir
    Path folder;

    private final List<String> log = new ArrayList<>();

    /** Ports are reused, so a packet belongs to the latest flow of its 5-tuple that began no later. */
    @ParameterizedTest
    @CsvSource({"1, 0", "2, 1", "3, 3"})
    void eachFileHoldsTheWholeFlowsOfItsLabel(long seed, int workers) throws IOException {
        List<TestPacket> packets = Traffic.random(seed, 1500);
        split(Runs.MODEL, Runs.SMALL.withWorkers(workers), packets);

        FlowDigest digest = new FlowDigest();
        Map<Long, TreeMap<Long, String>> labelsByStart = new HashMap<>();
        Runs.replay(
                Runs.MODEL,
                Runs.SMALL,
                () -> new VerdictSink() {
                    @Override
                    public void onVerdict(Flow flow) {
                        labelsByStart
                                .computeIfAbsent(digest.of(flow), _ -> new TreeMap<>())
                                .put(
                                        flow.firstTimestampNs(),
                                        Runs.MODEL.verdictLabels().get(flow.label()));
                    }
                },
                packets);
        List<TestPacket> written = new ArrayList<>();
        for (String label : Runs.MODEL.verdictLabels()) {
            List<TestPacket> own = Captures.read(folder.resolve(label + ".pcap"));
            assertThat(own).map(TestPacket::timestampNs).isSorted();
            assertThat(own)
                    .map(packet -> labelsByStart
                            .get(digest.of(packet.decode()))
                            .floorEntry(packet.timestampNs())
                            .getValue())
                    .containsOnly(label);
            written.addAll(own);
        }
        assertThat(written.stream().map(TestPacket::toString).sorted().toList())
                .isEqualTo(packets.stream().map(TestPacket::toString).sorted().toList());
        assertThat(files()).hasSize(3);
    }

    @Test
    void aFullTableLosesNoPacket() throws IOException {
        List<TestPacket> packets = Traffic.random(4, 12_000);

        assertThat(split(Runs.MODEL, Runs.SMALL.withMemoryBytes(2 << 20), packets)
                        .count(FlowCounter.EVICTED))
                .isPositive();
        assertThat(log)
                .singleElement()
                .asString()
                .startsWith(String.format(Locale.ROOT, "wrote %,d packets to 3 captures", packets.size()));
    }

    @Test
    void aModelOfRecordsLabelsEachRecordsPackets() throws IOException {
        Tree tree = new Tree(1, List.of(new Tree.Split(0, 1000, MissingRule.NAN_LEFT, 1)), new float[] {-1, 2});
        Classifier bytes = new Classifier(
                "bytes", List.of(Statistic.TX_BYTES.feature()), new TreeEnsemble(2, 1, List.of(tree)), 1);
        Model model = new Model(
                List.of("small", "large"), FlowRules.FOR_RECORDS, true, List.of(bytes), Runs.MODEL.validation());
        Duration pause = Duration.ofSeconds(59);
        List<TestPacket> packets = Conversation.udp()
                .data(1200, 1200, 1200, 1200)
                .after(pause)
                .data(10)
                .after(pause)
                .data(10)
                .after(pause)
                .data(10, 10)
                .packets();
        split(model, Runs.SMALL, packets);

        assertThat(Captures.read(folder.resolve("large.pcap"))).isEqualTo(packets.subList(0, 6));
        assertThat(Captures.read(folder.resolve("small.pcap"))).isEqualTo(packets.subList(6, 8));
    }

    @Test
    void tsharkReadsTheFilesAndEachLinkTypeHasItsOwn() throws IOException {
        List<TestPacket> packets = new ArrayList<>(Conversation.udp().data(30).packets());
        byte[] frame = Conversation.udp("192.0.2.9:40000", "192.0.2.2:53")
                .data(30)
                .packets()
                .getFirst()
                .bytes();
        packets.add(TestPacket.of(LinkType.RAW, Arrays.copyOfRange(frame, 14, frame.length)));
        split(Runs.MODEL, Runs.SMALL, packets);

        assertThat(files()).containsExactly("small.pcap", "small@101.pcap");
        assertThat(TestData.run(
                        "tshark", "-nr", folder.resolve("small@101.pcap").toString(), "-Tfields", "-eip.src"))
                .containsExactly("192.0.2.9");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("small.pcap"))))
                .isEqualTo("rw-------");
    }

    @ParameterizedTest
    @CsvSource({"../up, %2E.%2Fup", "-rf *, %2Drf+%2A", "vidéo, vid%C3%A9o", "example.com, example.com"})
    void aLabelNamesOneFileInsideTheFolder(String label, String stem) throws IOException {
        split(
                Runs.model("sizes", label, "large"),
                Runs.SMALL,
                Conversation.udp().data(30).packets());

        assertThat(files()).containsExactly(stem + ".pcap");
    }

    @Test
    void packetsThatAFailedRunLeftWithoutAVerdictAreCounted() throws IOException {
        try (LabelSplit split =
                        new LabelSplit(folder, Runs.MODEL, new VerdictNames(Runs.MODEL), log::add, CHUNK_BYTES);
                Pipeline pipeline = Pipeline.classifying(Runs.MODEL, Runs.SMALL, split::newSink)) {
            split.attach(pipeline);
            Conversation.udp()
                    .data(30, -30)
                    .packets()
                    .forEach(packet -> pipeline.input().onFrame(packet.frame()));
        }

        assertThat(log)
                .singleElement()
                .asString()
                .endsWith("; 2 packets that still waited when the run failed are left out");
    }

    @Test
    void aFolderWithACaptureIsRefused() throws IOException {
        Path own = Files.writeString(folder.resolve("small.pcap"), "mine");

        assertThatThrownBy(() -> split(
                        Runs.MODEL, Runs.SMALL, Conversation.udp().data(30).packets()))
                .hasMessageContaining("holds captures already");
        assertThat(own).hasContent("mine");
    }

    private Statistics split(Model model, PipelineSettings settings, List<TestPacket> packets) throws IOException {
        try (LabelSplit split = new LabelSplit(folder, model, new VerdictNames(model), log::add, CHUNK_BYTES);
                Pipeline pipeline = Pipeline.classifying(model, settings, split::newSink)) {
            split.attach(pipeline);
            pipeline.run(new MemorySource(packets));
            return pipeline.statistics();
        }
    }

    private List<String> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }
}
