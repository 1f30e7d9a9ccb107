package io.flowtell.internal.ringbuffer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    @Property(seed = "1", tries = 100)
    void handsOutAlignedRegionsThatDoNotOverlap(
            @ForAll @Size(max = 20) List<@IntRange(min = 1, max = 5000) Integer> sizes) {
        try (MemoryBudget budget = new MemoryBudget(1 << 20)) {
            long end = 0;
            for (int size : sizes) {
                long address = budget.allocate(size);
                assertThat(address % 128).isZero();
                assertThat(address).isGreaterThanOrEqualTo(end);
                end = address + size;
            }
        }
    }

    @Test
    void givesAllThatRemainsAndNoMore() {
        try (MemoryBudget budget = new MemoryBudget(10_000)) {
            long first = budget.allocate(1000);
            long remaining = budget.remaining();

            assertThatThrownBy(() -> budget.allocate(remaining + 1))
                    .hasMessage("the memory budget of 10000 bytes is used up");
            assertThat(budget.allocate(remaining) + remaining - first).isBetween(10_000L - 128, 10_000L);
            assertThatThrownBy(() -> budget.allocate(1)).isInstanceOf(IllegalStateException.class);
        }
    }

    @Test
    void givesNothingOnceClosedAndMayBeClosedTwice() {
        MemoryBudget budget = new MemoryBudget(10_000);
        budget.close();
        budget.close();

        assertThatThrownBy(() -> budget.allocate(1)).isInstanceOf(IllegalStateException.class);
    }
}
