package io.flowtell.internal.state;

import static io.flowtell.internal.capture.Conversation.tcp;
import static io.flowtell.internal.state.StoreRun.churn;
import static io.flowtell.internal.state.StoreRun.interrupted;
import static io.flowtell.internal.state.StoreRun.lookup;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The writer is another JVM, which is killed as by {@code kill -9}. */
class KillTest {
    @TempDir
    Path folder;

    private Process writer;

    public static void main(String[] args) throws IOException {
        try (StoreRun run = new StoreRun(Path.of(args[0]))) {
            ProcessHandle test = ProcessHandle.current().parent().orElseThrow();
            for (int round = 0; test.isAlive(); round++) {
                run.replay("churn" + round % 7, churn(round * 40, 50));
            }
        }
    }

    @AfterEach
    void kill() throws InterruptedException {
        writer.destroyForcibly().waitFor();
    }

    @Test
    void aWriterIsReadWhileItRunsExcludesAnotherAndMayBeKilled() throws Exception {
        Path file = folder.resolve("state");
        interrupted(file, "long", tcp().handshake());
        startWriter(file);
        Await.until(() -> lookup(file).size() > StoreRun.CAPACITY / 2);

        assertThatIOException()
                .isThrownBy(() -> new StoreRun(file))
                .withMessageContaining("another process is writing");
        for (int i = 0; i < 500; i++) {
            assertThat(lookup(file))
                    .allMatch(verdict -> verdict.classifier().equals("by-" + verdict.label()))
                    .anyMatch(verdict -> verdict.label().equals("long"));
        }
        assertThat(writer.isAlive()).isTrue();
        kill();

        assertThat(lookup(file)).hasSizeGreaterThan(StoreRun.CAPACITY / 2);
        try (StateReader stillReading = new StateReader(file)) {
            assertThat(interrupted(file, "guess", tcp().data(10)).getFirst()).contains(",long,");
            List<String> labels = new ArrayList<>();
            stillReading.forEach(entry -> labels.add(entry.label()));
            assertThat(labels).contains("long");
        }
        assertThat(Files.readString(folder.resolve("output")).lines())
                .as("what Chronicle printed")
                .allMatch(line -> line.contains("incubator") || line.startsWith("Picked up"));
    }

    @Test
    void aWriterMayBeKilledWhileItMakesTheFile() throws Exception {
        Path file = folder.resolve("state");
        Path unfinished = folder.resolve(".state.new");
        interrupted(file, "long", tcp().handshake());
        startWriter(file);
        Await.until(() -> unfinished.toFile().length() > 0 || lookup(file).size() > 1);
        kill();

        assertThat(interrupted(file, "guess", tcp().data(10)).getFirst()).contains(",long,");
        assertThat(unfinished).doesNotExist();
    }

    private void startWriter(Path file) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(ProcessHandle.current().info().command().orElseThrow());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(
                List.of("-cp", System.getProperty("java.class.path"), getClass().getName(), file.toString()));
        writer = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
    }
}
