package io.flowtell;

import static io.flowtell.internal.capture.TestData.testdata;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.TestPacket;
import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlowtellTest {
    private static final Path SAMPLE = testdata("sample.pcap");

    private final List<Verdict> verdicts = new ArrayList<>();
    private Flowtell flowtell;

    @BeforeEach
    void loadTheModel() throws IOException {
        flowtell = Flowtell.using(TrafficModel.starter()).memoryBytes(16 << 20);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void pushingAndReadingGiveTheSameVerdicts(int workers) throws IOException {
        List<Verdict> read = new ArrayList<>();
        Counts counts;
        try (SourcePipeline pipeline = flowtell.workers(workers).open(Source.files(SAMPLE), read::add)) {
            assertThat(pipeline.run()).isTrue();
            counts = pipeline.counts();
        }
        ByteBuffer reused = ByteBuffer.allocateDirect(70_000);
        PushPipeline pushed = flowtell.workers(workers).openForPush(PushPipeline.ETHERNET, verdicts::add);
        try (pushed) {
            for (TestPacket packet : Captures.read(SAMPLE)) {
                pushed.push(
                        packet.timestampNs(),
                        reused.clear().position(7).put(packet.bytes()).flip().position(7),
                        packet.wireLength());
                assertThat(reused.position()).isEqualTo(7);
            }
        }

        assertThat(read).hasSizeGreaterThan(200).hasSize((int) counts.verdicts());
        assertThat(verdicts)
                .map(Verdict::toString)
                .containsExactlyInAnyOrderElementsOf(
                        read.stream().map(Verdict::toString).toList());
        assertThat(pushed.counts()).hasToString(counts.toString());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void silenceBringsTheVerdictAndThenTheEnd(int workers) {
        List<FlowTotals> ends = new ArrayList<>();
        VerdictListener listener = new VerdictListener() {
            @Override
            public void onVerdict(Verdict verdict) {
                verdicts.add(verdict);
            }

            @Override
            public void onFlowEnd(Verdict verdict, FlowTotals totals) {
                ends.add(totals);
            }
        };
        try (PushPipeline pipeline = flowtell.workers(workers).openForPush(PushPipeline.ETHERNET, listener)) {
            Conversation.udp("192.168.1.52:54585", "8.8.8.8:53")
                    .data(30, -90)
                    .packets()
                    .forEach(packet -> push(pipeline, packet));
            pipeline.advanceTo(Conversation.START_NS + 1_000_000_000L);
            assertThat(verdicts).isEmpty();
            pipeline.advanceTo(Conversation.START_NS + 3_000_000_000L);
            assertThat(verdicts).hasSize(1);
            assertThat(ends).isEmpty();
            pipeline.advanceTo(Conversation.START_NS + 80_000_000_000L);
            assertThat(ends).containsExactly(new FlowTotals(Duration.ofMillis(1), 1, 58, 1, 118));
        }

        assertThat(verdicts.getFirst()).hasToString("2023-11-14T22:13:20Z udp /192.168.1.52:54585 > /8.8.8.8:53 dns");
        assertThat(verdicts.getFirst().communityId()).isEqualTo("1:d/FP5EW3wiY1vCndhwleRRKHowQ=");
    }

    @Test
    void aTrickleOfPacketsDoesNotWaitForAFullBlock() throws InterruptedException {
        try (PushPipeline pipeline = flowtell.workers(0).openForPush(PushPipeline.ETHERNET, verdicts::add)) {
            Conversation.tcp("[2001:db8::1]:40000", "[2001:db8::2]:443")
                    .handshake()
                    .close()
                    .packets()
                    .forEach(packet -> push(pipeline, packet));
            Thread.sleep(10);
            push(
                    pipeline,
                    Conversation.udp()
                            .at(Conversation.START_NS + 1_000_000_000L)
                            .data(30)
                            .packets()
                            .getFirst());

            assertThat(verdicts)
                    .singleElement()
                    .satisfies(verdict ->
                            assertThat(verdict.server().getAddress()).isEqualTo(InetAddress.ofLiteral("2001:db8::2")));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void whatTheListenerThrowsReachesTheCallerAndClosingStillWorks(int workers) throws IOException {
        VerdictListener failing = _ -> {
            throw new ArithmeticException("mine");
        };
        try (SourcePipeline pipeline = flowtell.workers(workers).open(Source.files(SAMPLE), failing)) {
            assertThatThrownBy(pipeline::run).hasMessage("mine");
        }
        try (PushPipeline pipeline = flowtell.workers(workers).openForPush(PushPipeline.ETHERNET, failing)) {
            push(pipeline, Conversation.udp().data(30).packets().getFirst());
            assertThatThrownBy(() -> pipeline.advanceTo(Conversation.START_NS * 2))
                    .hasMessage("mine");
            assertThatThrownBy(() -> pipeline.advanceTo(Conversation.START_NS * 2))
                    .hasMessageContaining("has failed");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void aListenerMayStopItsPipelineButNotCloseIt(int workers) throws IOException {
        AtomicReference<SourcePipeline> own = new AtomicReference<>();
        Source many = Source.files(Collections.nCopies(200, SAMPLE).toArray(Path[]::new));
        VerdictListener listener = verdict -> {
            own.get().stop();
            assertThatThrownBy(own.get()::close).hasMessageContaining("its own pipeline");
            verdicts.add(verdict);
        };
        try (SourcePipeline pipeline = flowtell.workers(workers).open(many, listener)) {
            own.set(pipeline);

            assertThat(pipeline.run()).isFalse();
            assertThat(verdicts).hasSize((int) pipeline.counts().flows());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void anInterruptStopsTheRunAndLosesNoFlow(int workers) throws IOException {
        Thread reader = Thread.currentThread();
        Source many = Source.files(Collections.nCopies(200, SAMPLE).toArray(Path[]::new));
        VerdictListener listener = verdict -> {
            reader.interrupt();
            verdicts.add(verdict);
        };
        try (SourcePipeline pipeline = flowtell.workers(workers).open(many, listener)) {
            assertThat(pipeline.run()).isFalse();
            assertThat(verdicts).hasSize((int) pipeline.counts().flows());
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aWorkerThatIsInterruptedIsNotWaitedFor() throws InterruptedException {
        CompletableFuture<Thread> worker = new CompletableFuture<>();
        PushPipeline pipeline =
                flowtell.workers(1).openForPush(PushPipeline.ETHERNET, _ -> worker.complete(Thread.currentThread()));
        push(pipeline, Conversation.udp().data(30).packets().getFirst());
        pipeline.advanceTo(Conversation.START_NS * 2);
        worker.join().interrupt();
        worker.join().join();

        assertThatThrownBy(pipeline::close).hasMessageContaining("was interrupted");
    }

    @Test
    void aClosedPipelineRefusesWork() throws IOException {
        PushPipeline pushed = flowtell.openForPush(PushPipeline.RAW_IP, verdicts::add);
        SourcePipeline read = flowtell.open(Source.files(SAMPLE), verdicts::add);
        assertThatThrownBy(() -> pushed.push(-1, ByteBuffer.allocate(20), 20))
                .isInstanceOf(IllegalArgumentException.class);
        pushed.push(0, ByteBuffer.allocate(0).asReadOnlyBuffer(), 0);
        for (int twice = 0; twice < 2; twice++) {
            pushed.close();
            read.close();
        }

        assertThatThrownBy(() -> pushed.push(0, ByteBuffer.allocate(20), 20)).hasMessage("the pipeline is closed");
        assertThatThrownBy(read::run).hasMessage("the pipeline is closed");
        assertThat(pushed.counts().skipped().values()).containsExactly(1L);
    }

    /** The buffers of other tests may be collected meanwhile, but none may be added. */
    @Test
    void closingLeavesNoThreadAndNoMemory() throws IOException {
        Flowtell large = flowtell.workers(2).memoryBytes(256 << 20);
        BufferPoolMXBean direct = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct"))
                .findFirst()
                .orElseThrow();
        var system = ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class);
        long directBefore = direct.getMemoryUsed();
        long reservedBefore = system.getCommittedVirtualMemorySize();
        for (int round = 0; round < 20; round++) {
            try (SourcePipeline pipeline = large.open(Source.files(SAMPLE), _ -> {})) {
                pipeline.run();
            }
            large.openForPush(PushPipeline.ETHERNET, _ -> {}).close();
            assertThatThrownBy(() -> large.open(Source.files(testdata("README.md")), _ -> {}))
                    .hasMessageContaining("not a pcap");
            assertThatThrownBy(() -> large.memoryBytes(1).open(Source.files(SAMPLE), _ -> {}))
                    .hasMessageContaining("at least");
        }

        assertThat(Thread.getAllStackTraces().keySet())
                .map(Thread::getName)
                .noneMatch(name -> name.startsWith("flowtell-worker"));
        assertThat(direct.getMemoryUsed() - directBefore).isLessThan(1 << 20);
        assertThat(system.getCommittedVirtualMemorySize() - reservedBefore)
                .as("of 10 GiB that were reserved")
                .isLessThan(2L << 30);
    }

    @Test
    void aMissingFlagIsNamed(@TempDir Path folder) throws Exception {
        String opens = "--add-opens=java.base/jdk.internal.misc=ALL-UNNAMED";

        assertThat(runAlone(folder)).contains("IllegalStateException", opens.replaceFirst("=", " "));
        assertThat(runAlone(folder, opens))
                .contains(
                        "--add-modules jdk.incubator.vector",
                        "IllegalStateException",
                        "--enable-native-access=ALL-UNNAMED");
    }

    private static String runAlone(Path folder, String... flags) throws Exception {
        List<String> command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin/java").toString()));
        command.addAll(List.of(flags));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Alone.class.getName()));
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).isOne();
        return output;
    }

    private static void push(PushPipeline pipeline, TestPacket packet) {
        pipeline.push(packet.timestampNs(), ByteBuffer.wrap(packet.bytes()), packet.wireLength());
    }

    /** It fails before it would capture. */
    static final class Alone {
        private Alone() {}

        public static void main(String[] args) throws IOException {
            Flowtell.using(TrafficModel.starter())
                    .open(Source.networkInterface("absent0", ""), _ -> {})
                    .close();
        }
    }
}
