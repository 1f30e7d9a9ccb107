package io.flowtell.internal.state;

import static io.flowtell.internal.capture.Conversation.START_NS;
import static io.flowtell.internal.capture.Conversation.tcp;
import static io.flowtell.internal.capture.Conversation.udp;
import static io.flowtell.internal.state.StoreRun.interrupted;
import static io.flowtell.internal.state.StoreRun.lookup;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import io.flowtell.internal.capture.Conversation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestartTest {
    private static final long LATER_NS = START_NS + 30_000_000_000L;

    private Path file;

    @BeforeEach
    void nameFile(@TempDir Path folder) {
        file = folder.resolve("state");
    }

    @Test
    void longFlowsKeepTheirVerdictsThroughTwoRestarts() throws IOException {
        String client = "[2001:db8::9]:40000";
        String server = "[2001:db8:1::1]:50000";
        interrupted(
                file, "call", tcp().handshake().data(500), udp(client, server).data(90));

        for (int restart = 0; restart < 2; restart++) {
            Conversation serverSpeaksFirst = udp(client, server).at(LATER_NS).data(-90);
            assertThat(interrupted(file, "guess", tcp().at(LATER_NS).data(-900), serverSpeaksFirst))
                    .hasSize(2)
                    .allMatch(row -> row.endsWith(",call,0.250,1,by-call"));
        }

        assertThat(lookup(file)).hasSize(2).allSatisfy(verdict -> {
            assertThat(verdict.label()).isEqualTo("call");
            assertThat(verdict.confidence()).isEqualTo(0.25f);
            assertThat(verdict.clientPort()).isEqualTo(40000);
            assertThat(verdict.start()).isEqualTo(Instant.ofEpochSecond(0, START_NS));
            assertThat(verdict.open()).isTrue();
        });
    }

    @Test
    void aNewConnectionOnTheSamePortsIsClassifiedAfresh() throws IOException {
        interrupted(file, "call", tcp().handshake().data(500));

        assertThat(labelAfterRestart(tcp().at(LATER_NS).handshake())).isEqualTo("guess");
        assertThat(lookup(file).getFirst().start()).isEqualTo(Instant.ofEpochSecond(0, LATER_NS));
    }

    @Test
    void aClosedFlowIsNotRestored() throws IOException {
        interrupted(
                file,
                "call",
                tcp().handshake().data(500).after(Duration.ofSeconds(5)).close());

        assertThat(labelAfterRestart(tcp().at(LATER_NS).data(10))).isEqualTo("guess");
    }

    @Test
    void aFlowThatEndedBeforeTheStopIsNotRestored() throws IOException {
        try (StoreRun run = new StoreRun(file)) {
            run.replay("call", udp().data(90));
        }

        assertThat(labelAfterRestart(udp().at(LATER_NS).data(10))).isEqualTo("guess");
    }

    @Test
    void unknownIsNotRestored() throws IOException {
        interrupted(file, "unknown", udp().data(90));

        assertThat(labelAfterRestart(udp().at(LATER_NS).data(10))).isEqualTo("guess");
    }

    @Test
    void aLongLabelIsCutAtAWholeCharacterAndNotRestored() throws IOException {
        interrupted(file, "x" + "é".repeat(40), udp().data(90));

        assertThat(lookup(file).getFirst().label()).isEqualTo("x" + "é".repeat(31));
        assertThat(labelAfterRestart(udp().at(LATER_NS).data(10))).isEqualTo("guess");
    }

    @Test
    void aFlowThatIsNotConfirmedCountsAsEnded() throws IOException {
        AtomicLong clockMs = new AtomicLong(System.currentTimeMillis() - Entry.OPEN_FOR_MS);
        try (StoreRun run = new StoreRun(file, clockMs::get)) {
            run.store.stopping();
            run.replay("call", udp().data(90));
        }
        assertThat(lookup(file).getFirst().open()).isFalse();
        assertThat(labelAfterRestart(udp().at(LATER_NS).data(10))).isEqualTo("guess");
    }

    @Test
    void anActiveTimeoutConfirmsAFlowAndKeepsItsStart() throws IOException {
        Conversation longFlow = tcp().handshake();
        for (int i = 0; i < 16; i++) {
            longFlow.after(Duration.ofMinutes(4)).data(100);
        }
        AtomicLong clockMs = new AtomicLong(System.currentTimeMillis());
        List<StoredVerdict> beforeRecords = new ArrayList<>();

        try (StoreRun run = new StoreRun(file, clockMs::incrementAndGet)) {
            run.beforeRecord = _ -> assertThatNoException().isThrownBy(() -> {
                Await.until(() -> !beforeRecords.containsAll(lookup(file)));
                beforeRecords.addAll(lookup(file));
                if (beforeRecords.size() == 3) {
                    run.store.stopping();
                }
            });
            run.replay("call", longFlow);
        }

        assertThat(beforeRecords)
                .hasSize(3)
                .allMatch(StoredVerdict::open)
                .allMatch(verdict -> verdict.start().equals(Instant.ofEpochSecond(0, START_NS)));
        assertThat(lookup(file)).containsExactly(beforeRecords.getLast());
    }

    @Test
    void earlierFlowsAreForgottenSomeMinutesAfterTheStart() throws Exception {
        interrupted(file, "call", udp().data(90));
        AtomicLong clockMs = new AtomicLong(System.currentTimeMillis());

        try (StoreRun run = new StoreRun(file, clockMs::get)) {
            assertThat(run.replay("guess", udp().data(10)).getFirst()).contains(",call,");
            clockMs.addAndGet(VerdictStore.RESTORE_FOR_MS);
            Await.until(() -> run.replay("guess", udp().data(10)).getFirst().contains(",guess,"));
        }
    }

    private String labelAfterRestart(Conversation flow) throws IOException {
        return interrupted(file, "guess", flow).getFirst().split(",", -1)[6];
    }
}
