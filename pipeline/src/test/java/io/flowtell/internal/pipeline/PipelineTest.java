package io.flowtell.internal.pipeline;

import static java.nio.ByteOrder.BIG_ENDIAN;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowtell.internal.capture.CaptureException;
import io.flowtell.internal.capture.CaptureFiles;
import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.MemorySource;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Traffic;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowCounter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The timeout only turns a hang into a failure. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PipelineTest {
    private static final List<TestPacket> PACKETS = Traffic.random(1, 6000);

    @AfterEach
    void noWorkerIsLeftRunning() throws InterruptedException {
        for (Thread worker : Runs.workerThreads()) {
            assertThat(worker.join(ofMinutes(1))).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 2, false", "2, 256, 3, true", "8, 256, 6, false", "5, 7, 4, false", "64, 3, 5, true"})
    void rowsDoNotDependOnWorkersBatchSizeOrSeed(int workers, int batchSize, long seed, boolean atEnd)
            throws IOException {
        PipelineSettings settings = new PipelineSettings(workers, 64 << 20, batchSize, seed);

        assertThat(sortedRows(settings, atEnd)).hasSizeGreaterThan(6000).isEqualTo(sortedRows(Runs.SMALL, atEnd));
    }

    @Test
    void aFlowRunsOnThroughRotatedFilesButNotIntoAnEarlierOneOrAnotherReplay(@TempDir Path folder) throws IOException {
        List<TestPacket> packets =
                Conversation.udp().data(1).after(ofSeconds(1)).data(2).packets();
        Files.write(folder.resolve("1"), Captures.pcap(packets.subList(0, 1)));
        Files.write(folder.resolve("2"), Captures.pcapng(packets.subList(1, 2), BIG_ENDIAN));
        Files.write(folder.resolve("3"), Captures.pcap(packets));

        try (Pipeline pipeline = Pipeline.classifying(Runs.MODEL, Runs.SMALL, () -> new VerdictSink() {});
                CaptureFiles files = new CaptureFiles(warning -> {})) {
            files.open(CaptureInput.expand(List.of(folder)));
            pipeline.run(files);
            assertThat(pipeline.statistics().count(FlowCounter.FLOWS)).isEqualTo(2);

            pipeline.run(new MemorySource(packets));
            assertThat(pipeline.statistics().count(FlowCounter.FLOWS)).isEqualTo(3);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void flowsBeforeDamageInTheInputStillGetTheirVerdicts(int workers, @TempDir Path folder) throws IOException {
        Path file = Files.write(
                folder.resolve("damaged"),
                Headers.join(Captures.pcap(Conversation.udp().data(1).packets()), Headers.hex("ff".repeat(16))));
        LabelTotals totals = new LabelTotals(new VerdictNames(Runs.MODEL));

        try (Pipeline pipeline = Pipeline.classifying(Runs.MODEL, Runs.SMALL.withWorkers(workers), totals::newSink);
                CaptureFiles files = new CaptureFiles(warning -> {})) {
            files.open(CaptureInput.expand(List.of(file)));

            assertThatThrownBy(() -> pipeline.run(files)).isInstanceOf(CaptureException.class);
            assertThat(totals.totals()).containsExactly(new LabelTotals.Total("small", 1, 1, 29));
        }
    }

    /** One packet's row is written only by the last flush; many packets' rows while the rings are full. */
    @ParameterizedTest
    @CsvSource({"0, 1", "0, 40000", "1, 1", "1, 40000", "3, 40000"})
    void aFullDiskSurfacesFromReplay(int workers, int packets) throws IOException {
        IOException full = new IOException("No space left on device");
        VerdictOutput output = new VerdictOutput(
                new VerdictNames(Runs.MODEL), VerdictFormat.JSONL, false, Channels.newChannel(new OutputStream() {
                    @Override
                    public void write(int value) throws IOException {
                        throw full;
                    }

                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        throw full;
                    }
                }));

        assertThatThrownBy(() -> Runs.replay(
                        Runs.MODEL, Runs.SMALL.withWorkers(workers), output::newSink, PACKETS.subList(0, packets)))
                .isSameAs(full);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aSinkThatThrowsIsNotCalledAgain(int workers) {
        AtomicInteger calls = new AtomicInteger();
        VerdictSink failing = new VerdictSink() {
            @Override
            public void onVerdict(Flow flow) {
                throw new IllegalStateException("call " + calls.incrementAndGet());
            }
        };

        assertThatThrownBy(() -> Runs.replay(Runs.MODEL, Runs.SMALL.withWorkers(workers), () -> failing, PACKETS))
                .hasMessage("call 1");
        assertThat(calls).hasValue(1);
    }

    @Test
    void closingEndsTheThreadsAndRefusesMoreInput() throws IOException {
        Pipeline pipeline = Pipeline.classifying(Runs.MODEL, Runs.SMALL.withWorkers(3), () -> new VerdictSink() {});
        pipeline.run(new MemorySource(List.of()));
        List<Thread> workers = Runs.workerThreads();

        pipeline.close();
        pipeline.close();

        assertThat(workers).hasSize(3).noneMatch(Thread::isAlive);
        assertThatThrownBy(() -> pipeline.run(new MemorySource(PACKETS))).hasMessage("the pipeline is closed");
    }

    /** A worker that outlived the call would go on in memory that has been freed. */
    @Test
    void closingWaitsForABusyWorkerEvenWhenTheCallerIsInterrupted() throws IOException {
        Thread caller = Thread.currentThread();
        CompletableFuture<Thread> busy = new CompletableFuture<>();
        AtomicBoolean closing = new AtomicBoolean();
        AtomicBoolean closed = new AtomicBoolean();
        Pipeline pipeline = Pipeline.classifying(Runs.MODEL, Runs.SMALL.withWorkers(1), () -> new VerdictSink() {
            @Override
            public void flush() {
                busy.complete(Thread.currentThread());
                while (!closed.get() && !(closing.get() && isWaiting(caller))) {
                    LockSupport.parkNanos(10_000);
                }
            }
        });
        PacketSource failing = new PacketSource() {
            @Override
            public int poll(PacketHandler handler) {
                handler.onPause();
                busy.join();
                throw new IllegalStateException("cancelled");
            }

            @Override
            public void close() {}
        };
        assertThatThrownBy(() -> pipeline.run(failing)).hasMessage("cancelled");

        caller.interrupt();
        closing.set(true);
        pipeline.close();
        boolean outlived = busy.join().isAlive();
        closed.set(true);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(outlived).isFalse();
    }

    private static boolean isWaiting(Thread thread) {
        return !thread.isInterrupted() && thread.getState() != Thread.State.RUNNABLE;
    }

    private static List<String> sortedRows(PipelineSettings settings, boolean atEnd) throws IOException {
        return Runs.output(Runs.MODEL, settings, VerdictFormat.CSV, atEnd, PACKETS)
                .lines()
                .sorted()
                .toList();
    }
}
