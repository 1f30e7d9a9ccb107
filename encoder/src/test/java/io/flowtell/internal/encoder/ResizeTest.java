package io.flowtell.internal.encoder;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Traffic;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.LongSupplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** Pages that have been given back read as zeros, so a flow left in one shows as a wrong result. */
class ResizeTest {
    private static final int CONVERSATIONS = 10_000;
    private static final List<TestPacket> PACKETS = Traffic.random(1, CONVERSATIONS);
    private static final long FULL_BYTES = 8 << 20;
    private static final long LEAST_BYTES =
            TableLayout.leastBytes(PacketNeeds.of(Replay.THREE_SIZES), FlowRules.DEFAULT);

    /** Most flows have ended by the time of the shrinking, and the others lie scattered over the table. */
    @Test
    void flowsThatHaveRoomAreMovedAndNoneIsDisturbed() {
        int late = (int) PACKETS.stream()
                .filter(packet -> packet.timestampNs() - PACKETS.getFirst().timestampNs() < 400_000_000_000L)
                .count();
        Replay undisturbed = Replay.of(settings(1), PACKETS);
        try (Replay replay = new Replay(settings(1))) {
            replay.play(PACKETS.subList(0, late));
            replay.dispatcher.onPause();
            int extent = replay.memory.shards()[0].flows.extent();
            fit(replay, LEAST_BYTES);
            assertThat(replay.memory.shards()[0].flows.count()).isPositive();
            assertThat(replay.memory.shards()[0].flows.extent()).isLessThan(extent / 2);
            replay.play(PACKETS.subList(late, PACKETS.size()));
            replay.dispatcher.finish();

            assertThat(replay.count(FlowCounter.EVICTED)).isZero();
            assertThat(Set.copyOf(replay.records).equals(Set.copyOf(undisturbed.records)))
                    .isTrue();
        }
    }

    @Property(seed = "1", tries = 10)
    void anySeriesOfSizesLosesNoVerdictAndNoPacket(
            @ForAll Random random, @ForAll @IntRange(min = 1, max = 3) int workers) {
        LongSupplier sizes = () -> LEAST_BYTES + (random.nextLong(FULL_BYTES) >> random.nextInt(8));
        try (Replay replay = new Replay(settings(workers))) {
            for (int start = 0; start < PACKETS.size(); start += 2000) {
                replay.play(PACKETS.subList(start, Math.min(start + 2000, PACKETS.size())));
                fit(replay, sizes.getAsLong());
            }
            replay.dispatcher.finish();

            assertThat(replay.count(FlowCounter.EVICTED)).isPositive();
            replay.assertEveryFlowAndPacketCounted(CONVERSATIONS, PACKETS.size());
        }
    }

    @Property(seed = "1", tries = 500)
    void moreMemoryNeverMeansLessOfAnything(
            @ForAll @IntRange(max = 20) int headers,
            @ForAll @IntRange(max = 1 << 30) int bytes,
            @ForAll @IntRange(max = 1 << 22) int more) {
        PacketNeeds needs = new PacketNeeds(headers, 3);
        int waitingBytes = new FirstPackets(needs, FlowRules.DEFAULT).bytes();
        long least = TableLayout.leastBytes(needs, FlowRules.DEFAULT);
        TableLayout smaller = TableLayout.of(least + bytes, waitingBytes);
        TableLayout larger = TableLayout.of(least + bytes + more, waitingBytes);

        assertThat(smaller.flowCells()).isBetween(Slab.PAGE_CELLS, larger.flowCells());
        assertThat(smaller.waitingCells()).isBetween(Slab.PAGE_CELLS, larger.waitingCells());
        assertThat(smaller.indexSlots()).isLessThanOrEqualTo(larger.indexSlots());
    }

    @Test
    void theSystemGetsThePagesBackOnlyWhenEveryShardIsFitted() {
        try (Replay replay = new Replay(settings(2))) {
            TableLayout half = replay.memory.layout(FULL_BYTES / 2);
            while (replay.tables.getFirst().fitOneShard(half)) {}

            assertThat(replay.memory.tryReleaseBeyond(half)).isFalse();
            assertThat(replay.tableBudget.residentBytes()).isGreaterThan(FULL_BYTES * 9 / 10);
            fit(replay, FULL_BYTES / 2);
            assertThat(replay.tableBudget.residentBytes()).isLessThan(FULL_BYTES * 6 / 10);
        }
    }

    private static Replay.Settings settings(int workers) {
        return new Replay.Settings(Replay.THREE_SIZES, FlowRules.DEFAULT, workers, 16, 1, FULL_BYTES);
    }

    private static void fit(Replay replay, long bytes) {
        TableLayout layout = replay.memory.layout(bytes);
        for (FlowTable table : replay.tables) {
            while (table.fitOneShard(layout)) {}
        }
        assertThat(replay.memory.tryReleaseBeyond(layout)).isTrue();
    }
}
