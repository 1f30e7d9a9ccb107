package io.flowtell.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.TestData;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PipeTest {
    @TempDir
    Path folder;

    /** The timeout only turns a hang into a failure. */
    @ParameterizedTest
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    @CsvSource({
        "classify --workers 0, cat, 2",
        "classify --workers 2, cat, 2",
        "classify, gzip, 2",
        "classify, zstd, 2",
        "features --set nprint, cat, 7"
    })
    void rowsFlowWhileANamedPipeIsOpen(String command, String filter, int lines) throws Exception {
        Path plain = Files.write(
                folder.resolve("plain"),
                Captures.pcap(
                        Conversation.tcp().handshake().data(517, -1400, 80).packets()));
        Path input = folder.resolve("input");
        Path pipe = folder.resolve("pipe");
        assumeTrue(TestData.isInstalled(filter), filter + " is not installed");
        TestData.run("sh", "-c", filter + " <\"$0\" >\"$1\"", plain.toString(), input.toString());
        TestData.run("mkfifo", pipe.toString());
        CountDownLatch awaited = new CountDownLatch(lines);
        OutputStream out = new OutputStream() {
            @Override
            public void write(int value) {
                if (value == '\n') {
                    awaited.countDown();
                }
            }
        };
        Object[] args = Stream.concat(Stream.of(command.split(" ")), Stream.of(pipe, "-o", "-"))
                .toArray();

        CompletableFuture<Run> run = CompletableFuture.supplyAsync(
                () -> Run.writingTo(out, args), Thread.ofPlatform().daemon()::start);
        try (OutputStream writer = Files.newOutputStream(pipe)) {
            Files.copy(input, writer);
            awaited.await();
            assertThat(run).isNotDone();
        }

        assertThat(run.get().succeeded().err()).doesNotContain("cut short");
    }
}
