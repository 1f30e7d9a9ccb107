package io.flowtell.internal.state;

import static io.flowtell.internal.capture.Conversation.tcp;
import static io.flowtell.internal.state.StoreRun.CAPACITY;
import static io.flowtell.internal.state.StoreRun.churn;
import static io.flowtell.internal.state.StoreRun.interrupted;
import static io.flowtell.internal.state.StoreRun.lookup;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvictionTest {
    @TempDir
    Path folder;

    @Test
    void endedFlowsGoOldestFirstAndOpenOnesStay() throws IOException {
        Path file = folder.resolve("state");
        interrupted(file, "long", churn(60_000, 100));
        long size = Files.size(file);

        AtomicLong clockMs = new AtomicLong(System.currentTimeMillis());
        for (int round = 0; round < 20; round++) {
            try (StoreRun run = new StoreRun(file, clockMs::incrementAndGet)) {
                run.replay("round" + round, churn(round * 20, 20));
            }
        }

        List<StoredVerdict> left = lookup(file);
        assertThat(left).hasSizeBetween(CAPACITY * 3 / 4, CAPACITY);
        assertThat(left).filteredOn("label", "long").hasSize(100);
        assertThat(left).filteredOn("label", "round19").hasSize(20);
        assertThat(left).filteredOn("label", "round18").hasSize(20);
        assertThat(left).noneMatch(verdict -> verdict.label().matches("round[0-7]"));
        assertThat(file).hasSize(size);
    }

    @Test
    void aFloodOfOpenFlowsDoesNotPushOutAnOlderOne() throws IOException {
        Path file = folder.resolve("state");
        interrupted(file, "long", tcp().handshake());

        interrupted(file, "flood", churn(0, 20 * CAPACITY));

        assertThat(lookup(file))
                .hasSizeBetween(CAPACITY * 7 / 8, CAPACITY)
                .anyMatch(verdict -> verdict.label().equals("long"));
    }
}
