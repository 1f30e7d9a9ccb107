package io.flowtell.internal.state;

import static io.flowtell.internal.capture.Conversation.tcp;
import static io.flowtell.internal.capture.Conversation.udp;
import static io.flowtell.internal.capture.TestData.testdata;
import static io.flowtell.internal.state.StoreRun.interrupted;
import static io.flowtell.internal.state.StoreRun.lookup;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowtell.internal.capture.TestData;
import io.flowtell.internal.inference.ModelFile;
import io.flowtell.internal.pipeline.VerdictNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.concurrent.atomic.AtomicLong;
import net.openhft.chronicle.map.ChronicleMap;
import net.openhft.chronicle.map.ExternalMapQueryContext;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateFileTest {
    /** Of {@code tcp()}, as the format's description gives it. */
    private static final byte[] KEY = HexFormat.of()
            .parseHex("04069c4001bb0000" + "00000000000000000000ffffc0000201" + "00000000000000000000ffffc0000202");

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void nameFile() {
        file = folder.resolve("state");
    }

    @Test
    void aNewFileIsPrivateAndWhollyAllocated() throws IOException {
        VerdictStore.open(file, new VerdictNames(ModelFile.readOrStarter(null)), _ -> {})
                .close();

        long kilobytes = Long.parseLong(
                TestData.run("du", "-k", file.toString()).getFirst().split("\\s", -1)[0]);
        assertThat(Files.size(file)).isBetween(176_000_000L, 177_000_000L).isLessThanOrEqualTo(kilobytes * 1024);
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void aRestartKeepsLinksAndPermissions() throws IOException {
        interrupted(Files.createFile(file), "first", tcp().handshake());
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));

        interrupted(Files.createSymbolicLink(folder.resolve("link"), file), "second", udp().data(1));

        assertThat(lookup(file)).hasSize(2);
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-r-----"));
    }

    @Test
    void anotherKindOfFileIsRefusedAndLeftAlone() throws IOException {
        Files.copy(testdata("sample.pcap"), file);

        assertThatIOException().isThrownBy(() -> new StoreRun(file)).withMessageContaining("not a Flowtell state file");
        assertThatIOException().isThrownBy(() -> new StoreRun(folder)).withMessageContaining("not a Flowtell state");
        assertThat(file).hasSameBinaryContentAs(testdata("sample.pcap"));
        assertThat(folder.toFile().list()).containsExactly("state");
    }

    @Test
    void aLaterFormatOrAWrongLayoutIsRefused() throws IOException {
        interrupted(file, "web", tcp().handshake());
        byte[] bytes = Files.readAllBytes(file);

        bytes[bytes.length - Trailer.BYTES + 16] = 1;
        Files.write(file, bytes);
        assertThatIOException().isThrownBy(() -> lookup(file)).withMessageContaining("is damaged");

        bytes[bytes.length - Trailer.BYTES + 25] = 2;
        Files.write(file, bytes);
        assertThatIOException().isThrownBy(() -> new StoreRun(file)).withMessageContaining("state format 2");
    }

    @Test
    void aHalfWrittenEntryCostsOnlyItself() throws IOException {
        interrupted(file, "torn", tcp().handshake());
        interrupted(file, "whole", udp().data(1));
        Files.writeString(file, Files.readString(file, ISO_8859_1).replace("by-torn", "by-t\0\0\0"), ISO_8859_1);

        interrupted(file, "none");

        assertThat(lookup(file)).extracting(StoredVerdict::label).containsExactly("whole");
    }

    @Test
    void formatVersion1StillRestores() throws IOException {
        Files.copy(testdata("version1.state"), file);
        long writtenMs = lookup(file).getFirst().confirmed().toEpochMilli();

        try (StoreRun run = new StoreRun(file, () -> writtenMs)) {
            assertThat(run.replay("guess", tcp().data(10)).getFirst()).endsWith(",call,0.250,1,by-call");
        }
    }

    @Test
    void chronicleReadsItAndALockLeftHeldStopsNeitherPacketsNorLookupsNorARestart() throws Exception {
        AtomicLong clockMs = new AtomicLong(System.currentTimeMillis());
        Path leftLocked = folder.resolve("locked");
        try (StoreRun run = new StoreRun(file, clockMs::get);
                ChronicleMap<byte[], byte[]> map =
                        ChronicleMap.of(byte[].class, byte[].class).createPersistedTo(file.toFile())) {
            run.store.stopping();
            run.replay("web", tcp().handshake());
            Await.until(() -> map.containsKey(KEY));
            assertThat(new String(map.get(KEY), 24, 4, ISO_8859_1)).isEqualTo("web\0");

            try (ExternalMapQueryContext<byte[], byte[], ?> holder = map.queryContext(KEY)) {
                holder.writeLock().lock();
                Files.copy(file, leftLocked);
                for (int i = 0; i < 3; i++) {
                    assertThat(run.replay("lost", tcp().handshake())).hasSize(1);
                }
                Await.until(() -> run.store.missed() == 3);
                assertThat(lookup(file)).extracting(StoredVerdict::label).containsExactly("web");
            }
            assertThat(run.log).singleElement().asString().hasLineCount(1).startsWith("cannot write " + file);

            clockMs.addAndGet(MapWriter.RETRY_AFTER_MS);
            Await.until(() -> {
                run.replay("again", tcp().handshake());
                return lookup(file).getFirst().label().equals("again");
            });
        }
        assertThat(interrupted(leftLocked, "guess", tcp().data(10)).getFirst()).contains(",web,");
    }

    @Test
    void chroniclesUsageReportingIsNotOnTheClassPath() {
        assertThatThrownBy(() -> Class.forName("net.openhft.chronicle.analytics.Analytics"))
                .isInstanceOf(ClassNotFoundException.class);
    }
}
