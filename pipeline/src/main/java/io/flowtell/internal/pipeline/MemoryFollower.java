package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.TableLayout;
import io.flowtell.internal.scheduler.MemoryGovernor;
import java.util.function.LongSupplier;

/** Keeps a live pipeline's table to the budget of the moment, and gives the system what that frees. Run by the conductor. */
final class MemoryFollower {
    private static final long CHECK_INTERVAL_NS = 200_000_000;

    /** Any thread may set it. */
    volatile long limitBytes;

    private LiveBudget shares;
    /** Of the budget, what the system backs. Any thread may read it. */
    volatile long heldBytes;

    private final Stages stages;
    private final LongSupplier spareBytes;
    private final MemoryGovernor governor;
    private volatile long budgetBytes;
    private long workerBytes;
    private TableLayout layout;
    private boolean released;
    private long lastCheckNs = System.nanoTime();

    MemoryFollower(LiveBudget shares, Stages stages, LongSupplier spareBytes, long limitBytes, long budgetBytes) {
        this.shares = shares;
        this.stages = stages;
        this.spareBytes = spareBytes;
        this.limitBytes = limitBytes;
        this.budgetBytes = budgetBytes;
        governor = new MemoryGovernor(limitBytes, budgetBytes, lastCheckNs);
        workerBytes = shares.workerBytes(budgetBytes);
        layout = stages.tableMemory.layout(shares.tableBytes(budgetBytes));
        released = budgetBytes == limitBytes;
    }

    /** Any thread may ask. */
    long budgetBytes() {
        return budgetBytes;
    }

    /** Whether the latest change is complete. */
    boolean isSettled() {
        return released;
    }

    /** For another model, once {@link #isSettled}. */
    void divideBy(LiveBudget newShares) {
        shares = newShares;
        divide(Math.max(shares.leastBytes(), budgetBytes));
    }

    /** What the workers' plan may take. */
    long workerBytes() {
        return workerBytes;
    }

    TableLayout layout() {
        return layout;
    }

    /** One change at a time: pages are given back only while no shard may grow into them. */
    void update(long nowNs, ScheduleListener listener) {
        released = released || stages.tableMemory.tryReleaseBeyond(layout);
        if (released) {
            stages.tableMemory.touchAhead(layout);
            heldBytes = shares.footprint().fixedBytes() + stages.tableMemory.touchedBytes();
        }
        if (!released || nowNs - lastCheckNs < CHECK_INTERVAL_NS) {
            return;
        }
        lastCheckNs = nowNs;
        long wanted =
                Math.max(shares.leastBytes(), governor.update(nowNs, limitBytes, spareBytes.getAsLong(), heldBytes));
        if (wanted != budgetBytes) {
            listener.onBudget(budgetBytes, wanted);
            divide(wanted);
        }
    }

    private void divide(long bytes) {
        budgetBytes = bytes;
        workerBytes = shares.workerBytes(bytes);
        layout = stages.tableMemory.layout(shares.tableBytes(bytes));
        released = false;
    }
}
