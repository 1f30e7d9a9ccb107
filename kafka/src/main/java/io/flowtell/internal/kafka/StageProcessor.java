package io.flowtell.internal.kafka;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.function.Function;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.Processor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Stage} in a task of Kafka Streams. */
final class StageProcessor implements Processor<byte[], byte[], byte[], byte[]> {
    static final Duration TICK = Duration.ofMillis(250);

    /** What the tasks of one step spend together on a tick. */
    private static final long WORK_NS = 200_000_000;

    private final String hook;
    private final Share share;
    private final Function<Task, Stage> stages;
    private @Nullable Stage stage;
    private boolean unsaved;

    StageProcessor(String hook, Share share, Function<Task, Stage> stages) {
        this.hook = hook;
        this.share = share;
        this.stages = stages;
    }

    @Override
    public void init(ProcessorContext<byte[], byte[]> context) {
        stage = stages.apply(new Task(context, share));
        share.join();
        context.<CommitHook>getStateStore(hook).call(context, this::save);
        context.schedule(TICK, PunctuationType.WALL_CLOCK_TIME, _ -> catchUp());
    }

    @Override
    public void process(Record<byte[], byte[]> message) {
        unsaved = true;
        requireNonNull(stage).take(message);
    }

    @Override
    public void close() {
        if (stage != null) {
            stage.close();
            stage = null;
            share.leave();
        }
    }

    private void catchUp() {
        unsaved = true;
        long endNs = System.nanoTime() + share.of(WORK_NS);
        while (requireNonNull(stage).step() && System.nanoTime() - endNs < 0) {
            // The step is the work.
        }
    }

    private void save() {
        if (unsaved) {
            requireNonNull(stage, "a closed task must not commit what it has not saved")
                    .save();
            unsaved = false;
        }
    }
}
