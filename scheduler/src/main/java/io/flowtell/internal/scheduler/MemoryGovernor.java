package io.flowtell.internal.scheduler;

/**
 * Sets a pipeline's budget from the user's limit and what the system has to spare. It shrinks at once, and grows only by a
 * good step that has been possible for a while, since each change may move or end flows. Owned by one thread.
 */
public final class MemoryGovernor {
    /** What the JVM may yet take for compiled code and its heap. */
    private static final long JVM_RESERVE_BYTES = 64L << 20;

    private static final double LEAST_GROWTH = 1.25;
    private static final long GROWTH_DELAY_NS = 5_000_000_000L;

    private long budgetBytes;
    private long limitBytes;
    private long lastTightNs;

    /** The budget starts at {@link #budget}. */
    public MemoryGovernor(long limitBytes, long budgetBytes, long nowNs) {
        this.limitBytes = limitBytes;
        this.budgetBytes = budgetBytes;
        lastTightNs = nowNs;
    }

    /** The budget within a limit, where the pipeline could have so much of the system's memory in all. */
    public static long budget(long limitBytes, long availableBytes) {
        long usable = usable(availableBytes);
        // With some slack, so that the next small loss asks for no further change.
        return Math.min(limitBytes, usable - usable / 10);
    }

    /**
     * Returns the budget.
     *
     * @param heldBytes what the pipeline holds of its budget
     */
    public long update(long nowNs, long newLimitBytes, long spareBytes, long heldBytes) {
        long available = Math.min(spareBytes, Long.MAX_VALUE - heldBytes) + heldBytes;
        long wanted = budget(newLimitBytes, available);
        boolean roomy = wanted > budgetBytes && (wanted == newLimitBytes || wanted > budgetBytes * LEAST_GROWTH);
        if (!roomy) {
            lastTightNs = nowNs;
        }
        if (newLimitBytes != limitBytes || budgetBytes > usable(available) || nowNs - lastTightNs >= GROWTH_DELAY_NS) {
            limitBytes = newLimitBytes;
            budgetBytes = wanted;
        }
        return budgetBytes;
    }

    private static long usable(long availableBytes) {
        return Math.max(0, availableBytes - Math.clamp(availableBytes / 2, 0, JVM_RESERVE_BYTES));
    }
}
