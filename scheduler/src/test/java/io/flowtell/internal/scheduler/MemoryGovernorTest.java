package io.flowtell.internal.scheduler;

import static io.flowtell.internal.scheduler.Pools.AMPLE;
import static io.flowtell.internal.scheduler.Pools.MEGABYTE;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MemoryGovernorTest {
    private final MemoryGovernor governor = new MemoryGovernor(512 * MEGABYTE, 512 * MEGABYTE, 0);

    @Test
    void whatThePipelineHoldsIsItsOwn() {
        assertThat(update(1, 100, 500)).isEqualTo(512);
    }

    @Test
    void shrinksAtOnceAndThenIgnoresSmallChanges() {
        assertThat(update(1, 64, 200)).isEqualTo(180);
        assertThat(update(2, 74, 180)).isEqualTo(180);
        assertThat(update(60, 120, 180)).isEqualTo(180);
    }

    @Test
    void growsOnlyAfterMemoryHasStayedFree() {
        update(1, 64, 200);

        assertThat(update(5, 4000, 180)).isEqualTo(180);
        assertThat(update(6, 84, 180)).isEqualTo(180);
        assertThat(update(10, 4000, 180)).isEqualTo(180);
        assertThat(update(11, 4000, 180)).isEqualTo(512);
    }

    @Test
    void aNewLimitAppliesAtOnce() {
        assertThat(governor.update(1, 100, AMPLE, 0)).isEqualTo(100);
        assertThat(governor.update(2, 200, AMPLE, 0)).isEqualTo(200);
    }

    @Test
    void aSmallContainerKeepsSomeMemoryAndAnOverdrawnOneNone() {
        assertThat(MemoryGovernor.budget(AMPLE, 40 * MEGABYTE)).isEqualTo(18 * MEGABYTE);
        assertThat(MemoryGovernor.budget(AMPLE, -MEGABYTE)).isZero();
    }

    private long update(long seconds, long spareMegabytes, long residentMegabytes) {
        return governor.update(
                        seconds * 1_000_000_000,
                        512 * MEGABYTE,
                        spareMegabytes * MEGABYTE,
                        residentMegabytes * MEGABYTE)
                / MEGABYTE;
    }
}
