package io.flowtell.internal.ringbuffer;

import static org.agrona.UnsafeApi.getLongVolatile;
import static org.agrona.UnsafeApi.putLongRelease;
import static org.agrona.UnsafeApi.setMemory;

/**
 * Remembers which flows lost a packet at a full ring, so that no label is guessed from what is left of them. The capture
 * thread writes and workers read. It is a table of fixed size by flow hash: under heavy loss a newer flow displaces an
 * older one.
 */
public final class Losses {
    /** For a source that waits. */
    public static final Losses NONE = new Losses(0, 0);

    /** An entry is a flow's hash, then the clock at its first loss in units of about a microsecond. */
    private static final int CLOCK_SHIFT = 10;

    /** A loss this long before a flow's first packet was probably its true first packet. */
    private static final int MEMORY = (int) (2_000_000_000L >> CLOCK_SHIFT);

    private final long table;
    private final int entries;
    private volatile boolean any;

    /** @param entries a power of two */
    public Losses(MemoryBudget budget, int entries) {
        this(budget.allocate(bytes(entries)), entries);
    }

    private Losses(long table, int entries) {
        this.table = table;
        this.entries = entries;
    }

    public static long bytes(int entries) {
        return (long) entries * Long.BYTES;
    }

    /** Whether the flow lost a packet between shortly before the first time and the second. */
    public boolean hit(int hash, long firstClockNs, long clockNs) {
        if (!any) {
            return false;
        }
        long entry = getLongVolatile(null, slot(hash));
        return (int) (entry >>> 32) == hash
                && (int) entry - coarse(firstClockNs) >= -MEMORY
                && coarse(clockNs) - (int) entry >= 0;
    }

    void add(int hash, long clockNs) {
        if (!any) {
            setMemory(table, bytes(entries), (byte) 0);
            any = true;
        }
        if (!hit(hash, clockNs, clockNs)) {
            putLongRelease(null, slot(hash), (long) hash << 32 | Integer.toUnsignedLong(coarse(clockNs)));
        }
    }

    private long slot(int hash) {
        return table + bytes(hash & (entries - 1));
    }

    private static int coarse(long clockNs) {
        return (int) (clockNs >> CLOCK_SHIFT);
    }
}
