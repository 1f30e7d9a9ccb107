package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.Conversation.START_NS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class PacketClockTest {
    private static final long SECOND_NS = 1_000_000_000;

    private final PacketClock clock = new PacketClock();

    @Test
    void followsTimestampsAcrossShortAndLongSilences() {
        assertThat(elapsed(0, 1, 1, 5, 500, 501)).containsExactly(0L, 1L, 1L, 5L, 500L, 501L);
    }

    @Test
    void standsStillWhileTimestampsAreSlightlyOutOfOrder() {
        assertThat(elapsed(0, 5, 2, 4, 6)).containsExactly(0L, 5L, 5L, 5L, 6L);
    }

    @Test
    void runsOnAfterTheSystemTimeIsSetBack() {
        assertThat(elapsed(0, 1, -3600, -3599, -3200)).containsExactly(0L, 1L, 1L, 2L, 401L);
    }

    @Test
    void doesNotLeapAfterAStrayOldPacket() {
        assertThat(elapsed(0, 1, -1_000_000, 2, 3)).containsExactly(0L, 1L, 1L, 2L, 3L);
    }

    @Test
    void keepsMeasuringAfterAStrayPacketFromTheFuture() {
        elapsed(0, 1_000_000);

        assertThat(elapsed(1, 2, 402)).containsExactly(0L, 1L, 401L);
    }

    @Test
    void aRestartForgetsTheLatestTimestamp() {
        elapsed(0, 5);
        clock.restart();

        assertThat(elapsed(1, 2, 3)).containsExactly(0L, 1L, 2L);
    }

    @Property(seed = "1", tries = 200)
    void neverGoesBack(@ForAll List<@LongRange(max = Frame.MAX_TIMESTAMP_NS) Long> timestamps) {
        PacketClock fresh = new PacketClock();

        assertThat(timestamps.stream().map(fresh::advance).toList()).isSorted();
    }

    /** In seconds, as are the timestamps. */
    private List<Long> elapsed(long... seconds) {
        List<Long> times = LongStream.of(seconds)
                .mapToObj(second -> clock.advance(START_NS + second * SECOND_NS))
                .toList();
        return times.stream().map(time -> (time - times.getFirst()) / SECOND_NS).toList();
    }
}
