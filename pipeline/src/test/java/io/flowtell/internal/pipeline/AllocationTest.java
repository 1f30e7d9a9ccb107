package io.flowtell.internal.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.flowtell.internal.capture.CaptureFiles;
import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Traffic;
import io.flowtell.internal.encoder.FlowCounter;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllocationTest {
    private static final List<TestPacket> PACKETS = Traffic.random(1, 10_000);

    /**
     * Batches of one flow are scored without the vector kernel, which allocates until the JIT compiler has compiled it.
     * The bound is under a byte a flow, where the smallest object takes sixteen.
     */
    @ParameterizedTest
    @CsvSource({"0, CSV, false", "2, JSONL, true", "0, ZEEK, true", "1, EVE, true"})
    void nothingIsAllocatedPerPacketOrFlow(int workers, VerdictFormat format, boolean atEnd, @TempDir Path folder)
            throws IOException {
        List<CaptureInput> input =
                CaptureInput.expand(List.of(Files.write(folder.resolve("in"), Captures.pcap(PACKETS))));
        ThreadMXBean memory = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (FileChannel channel =
                        FileChannel.open(folder.resolve("out"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                Pipeline pipeline = Pipeline.classifying(
                        Runs.MODEL,
                        Runs.SMALL.withWorkers(workers).withBatchSize(1),
                        new VerdictOutput(new VerdictNames(Runs.MODEL), format, atEnd, channel)::newSink);
                CaptureFiles files = new CaptureFiles(warning -> {})) {
            long least = Long.MAX_VALUE;
            // The first round loads classes, and any round may meet a recompilation.
            for (int round = 0; round < 4; round++) {
                long[] threads = Stream.concat(Runs.workerThreads().stream(), Stream.of(Thread.currentThread()))
                        .mapToLong(Thread::threadId)
                        .toArray();
                files.open(input);
                long before =
                        LongStream.of(memory.getThreadAllocatedBytes(threads)).sum();
                pipeline.run(files);
                least = Math.min(
                        least,
                        LongStream.of(memory.getThreadAllocatedBytes(threads)).sum() - before);
            }

            assertThat(pipeline.statistics().count(FlowCounter.VERDICTS)).isGreaterThan(40_000);
            assertThat(least).isBetween(1L, 5000L);
        }
    }
}
