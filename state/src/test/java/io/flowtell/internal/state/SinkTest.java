package io.flowtell.internal.state;

import static io.flowtell.internal.capture.Conversation.tcp;
import static io.flowtell.internal.capture.Conversation.udp;
import static io.flowtell.internal.state.StoreRun.interrupted;
import static io.flowtell.internal.state.StoreRun.lookup;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.MemorySource;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import io.flowtell.internal.pipeline.Pipeline;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.VerdictSink;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SinkTest {
    private static final int VERDICTS = 300_000;

    @TempDir
    Path folder;

    @Test
    void withTheWriterStuckItNeitherWaitsNorAllocatesAndCountsWhatItLoses() throws IOException {
        Path file = folder.resolve("state");
        interrupted(file, "call", udp().data(1));
        Thread test = Thread.currentThread();
        CompletableFuture<Long> released = new CompletableFuture<>();
        LongSupplier stuckClock = () -> Thread.currentThread() == test ? System.currentTimeMillis() : released.join();
        ThreadMXBean memory = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        AtomicLong allocated = new AtomicLong(Long.MAX_VALUE);
        Model model = ModelFile.readOrStarter(null);

        try (StoreRun run = new StoreRun(file, stuckClock)) {
            VerdictSink sink = run.store.newSink();
            VerdictSink repeater = new VerdictSink() {
                @Override
                public void onVerdict(Flow flow) {
                    sink.onVerdict(flow);
                    long before = memory.getCurrentThreadAllocatedBytes();
                    for (int i = 1; i < VERDICTS; i++) {
                        sink.onVerdict(flow);
                    }
                    allocated.set(memory.getCurrentThreadAllocatedBytes() - before);
                }
            };
            try (Pipeline pipeline =
                    Pipeline.classifying(model, new PipelineSettings(0, 32 << 20, 1, 1), () -> repeater)) {
                pipeline.run(new MemorySource(udp().data(1).packets()));
            } finally {
                released.complete(System.currentTimeMillis());
            }
            assertThat(VERDICTS - run.store.missed()).isBetween(233_000L, 234_000L);
        }
        assertThat(allocated.get()).isLessThan(VERDICTS);
    }

    @Test
    void storedFlowsAreSpeltAsInVerdictRows() throws IOException {
        Path file = folder.resolve("state");
        // Every pattern of zero groups in the first seven, and both orders of the two addresses.
        Conversation[] flows = IntStream.range(0, 128)
                .mapToObj(zeros -> {
                    List<String> groups = IntStream.range(0, 8)
                            .mapToObj(group -> (zeros >> (group % 7) & 1) != 0 ? "0" : "f0" + group)
                            .toList();
                    return udp("[" + String.join(":", groups) + "]:40000", "[2001:db8::f07]:53")
                            .data(1);
                })
                .toArray(Conversation[]::new);
        flows[1] = tcp("203.0.113.200:65535", "10.0.0.1:80").handshake();
        flows[2] = udp("127.0.0.1:40000", "127.0.0.1:53").data(1);

        List<String> rows = interrupted(file, "web", flows);

        assertThat(lookup(file))
                .map(verdict -> "%s,%d,%s,%d,%s"
                        .formatted(
                                verdict.clientAddress(),
                                verdict.clientPort(),
                                verdict.serverAddress(),
                                verdict.serverPort(),
                                IpProtocol.name(verdict.protocol())))
                .hasSize(128)
                .containsExactlyInAnyOrderElementsOf(rows.stream()
                        .map(row -> row.substring(row.indexOf(',') + 1, row.indexOf(",web")))
                        .toList());
    }
}
