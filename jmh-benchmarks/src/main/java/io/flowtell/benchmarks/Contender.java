package io.flowtell.benchmarks;

import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.LivePipeline;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.ScheduleListener;
import io.flowtell.internal.pipeline.Scheduling;
import io.flowtell.internal.pipeline.VerdictSink;
import io.flowtell.internal.scheduler.Goal;
import io.flowtell.internal.scheduler.Profile;
import io.flowtell.internal.scheduler.Profiler;
import io.flowtell.internal.scheduler.Switch;
import java.util.function.Supplier;

/** A model with its costs and a goal: what a scheduler is given. */
record Contender(String name, Model model, Profile profile, Goal goal) {
    /** With costs that are measured now, and the default goal. */
    static Contender profiled(String name, Model model) throws InterruptedException {
        System.err.println("Profiling " + name);
        return new Contender(name, model, Profiler.measure(model, () -> {}), Goal.DEFAULT);
    }

    /** With one classifier, and so no choice but of batch size and workers. */
    Contender only(String newName, String classifier) {
        Model narrowed = model.only(classifier);
        return new Contender(newName, narrowed, profile.narrowedTo(narrowed), goal);
    }

    /** Narrowed to what the goal allows, as on the command line. */
    Contender pursuing(String newName, Goal newGoal) {
        Model narrowed = newGoal.narrow(model);
        return new Contender(newName, narrowed, profile.narrowedTo(narrowed), newGoal);
    }

    /** Its switches are told on standard error. */
    LivePipeline start(PipelineSettings settings, Supplier<VerdictSink> sinks) {
        ScheduleListener log = new ScheduleListener() {
            @Override
            public void onSwitch(Switch change) {
                System.err.println("  " + change.describe());
            }
        };
        return new LivePipeline(model, settings, new Scheduling(goal, profile, log), sinks);
    }
}
