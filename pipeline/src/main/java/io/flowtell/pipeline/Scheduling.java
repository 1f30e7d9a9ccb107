package io.flowtell.pipeline;

import io.flowtell.scheduler.Goal;
import io.flowtell.scheduler.Profile;

/**
 * What a {@link LivePipeline}'s scheduler goes by.
 *
 * @param profile of the pipeline's model; {@link Profile#estimate} will do
 */
public record Scheduling(Goal goal, Profile profile, ScheduleListener listener) {}
