package io.flowtell.internal.pipeline;

import io.flowtell.internal.scheduler.Switch;

/** Hears what a {@link LivePipeline}'s scheduler does, on the scheduler's thread. An exception ends the run. */
public interface ScheduleListener {
    default void onSwitch(Switch change) {}

    /** The flow table is about to be fitted to a new budget. */
    default void onBudget(long fromBytes, long toBytes) {}
}
