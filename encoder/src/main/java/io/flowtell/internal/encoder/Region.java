package io.flowtell.internal.encoder;

import io.flowtell.internal.ringbuffer.MemoryBudget;

/** Off-heap memory that fills from its start. One thread at a time has its pages backed and given back. */
final class Region {
    /** Bounds the time of one call, and is still more than a table grows by between two. */
    private static final long MOST_BYTES_A_TOUCH = 4 << 20;

    final long address;

    private final MemoryBudget budget;
    private final long bytes;
    private long touchedBytes;

    Region(MemoryBudget budget, long bytes) {
        this.budget = budget;
        this.bytes = bytes;
        address = budget.allocate(bytes);
    }

    long touchedBytes() {
        return touchedBytes;
    }

    /** Has some more of the first so many bytes backed. */
    void touchTowards(long wantedBytes) {
        long end = Math.min(wantedBytes, touchedBytes + MOST_BYTES_A_TOUCH);
        if (end > touchedBytes) {
            budget.touch(address + touchedBytes, address + end);
            touchedBytes = end;
        }
    }

    void releaseFrom(long keptBytes) {
        budget.release(address + keptBytes, address + bytes);
        touchedBytes = Math.min(touchedBytes, keptBytes);
    }
}
