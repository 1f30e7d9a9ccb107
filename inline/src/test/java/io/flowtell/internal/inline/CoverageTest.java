package io.flowtell.internal.inline;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CoverageTest {
    private static final long BEAT_NS = 100_000_000;

    private long nowNs = 1_700_000_000_000_000_000L;
    private final Coverage coverage = new Coverage(() -> nowNs, () -> false);

    @BeforeEach
    void runForAWhile() {
        coverage.setQueueing(true);
        beat(10);
        assertThat(coverage.sawAllSince(nowNs)).as("just after the start").isFalse();
        beat(20);
        assertThat(coverage.sawAllSince(nowNs)).isTrue();
    }

    @Test
    void doubtsFlowsThatWaitedInAGapOrBeganJustAfter() {
        long beforeNs = nowNs;
        beat(1);
        coverage.noteGap();
        long afterNs = nowNs + BEAT_NS;
        beat(30);

        assertThat(coverage.sawAllSince(beforeNs)).isFalse();
        assertThat(coverage.sawAllSince(afterNs)).isFalse();
        assertThat(coverage.sawAllSince(nowNs)).isTrue();
    }

    @Test
    void doubtsAfterAStallBeforeAnyoneHasNoticedIt() {
        long beforeNs = nowNs;
        nowNs += Watchdog.PATIENCE_NS;

        assertThat(coverage.sawAllSince(beforeNs)).isFalse();
        beat(1);
        assertThat(coverage.sawAllSince(beforeNs)).isFalse();
    }

    @Test
    void doubtsWhileTheRulesAreMissing() {
        coverage.setQueueing(false);
        beat(30);

        assertThat(coverage.sawAllSince(nowNs)).isFalse();
    }

    private void beat(int times) {
        for (int i = 0; i < times; i++) {
            nowNs += BEAT_NS;
            coverage.renew();
        }
    }
}
