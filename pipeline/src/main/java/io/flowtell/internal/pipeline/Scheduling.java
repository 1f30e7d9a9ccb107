package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.PacketNeeds;
import io.flowtell.internal.scheduler.Goal;
import io.flowtell.internal.scheduler.Profile;

/**
 * What a {@link LivePipeline}'s scheduler goes by.
 *
 * @param profile of the pipeline's model; {@link Profile#estimate} will do
 * @param reserve what waiting flows keep even if the model does not read it, so that a later one may; given up if the memory
 *     is small
 */
public record Scheduling(Goal goal, Profile profile, ScheduleListener listener, PacketNeeds reserve) {
    /** Enough for any model that training makes unless it is told to read more packets. */
    public static final PacketNeeds USUAL_RESERVE = new PacketNeeds(3, 10);

    /** With no reserve. */
    public Scheduling(Goal goal, Profile profile, ScheduleListener listener) {
        this(goal, profile, listener, new PacketNeeds(0, 0));
    }
}
