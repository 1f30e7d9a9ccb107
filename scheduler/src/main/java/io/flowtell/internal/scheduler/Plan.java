package io.flowtell.internal.scheduler;

/** What the scheduler decides. */
public record Plan(Combination combination, int workers) {
    /** Equation 2 of AC-DC. */
    public long bytes() {
        return workers * combination.workerBytes();
    }

    /** For messages. */
    public String describe() {
        return combination.name() + " in batches of up to " + combination.batchSize() + " on " + workers
                + (workers == 1 ? " worker" : " workers");
    }
}
