package io.flowtell.internal.pipeline;

import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.capture.PacketTap;
import io.flowtell.internal.encoder.FlowListener;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.encoder.PacketNeeds;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.scheduler.HostMemory;
import io.flowtell.internal.scheduler.MemoryGovernor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Replays packets through decoding, rings and flow tables to one listener a worker, waiting for each stage as needed.
 * {@link LivePipeline} is for sources that cannot wait. The thread that calls {@link #run} is the capture thread; all
 * methods belong to it.
 */
public final class Pipeline implements AnyPipeline {
    private final Stages stages;
    private final String classifier;

    /**
     * @param listeners asked once for each worker, here
     * @throws IllegalArgumentException if the memory is too little, naming the least that would do
     */
    public Pipeline(PipelineSettings settings, FlowRules rules, PacketNeeds needs, Supplier<FlowListener> listeners) {
        long budget = budget(settings);
        long least = Footprint.leastBytes(rules, needs, false, 0);
        if (budget < least) {
            throw Footprint.tooLittle(settings.memoryBytes(), budget, least);
        }
        stages = start(settings.withMemoryBytes(budget), rules, needs, _ -> 0, _ -> listeners.get());
        classifier = "";
    }

    private Pipeline(String classifier, Stages stages) {
        this.classifier = classifier;
        this.stages = stages;
    }

    /**
     * A pipeline that labels flows with the best of the model's classifiers that fits the memory, and gives each worker's
     * verdicts to a sink of its own. The choice does not depend on the other settings.
     *
     * @throws IllegalArgumentException if none fits, naming the least memory that would do
     */
    public static Pipeline classifying(Model model, PipelineSettings wanted, Supplier<VerdictSink> sinks) {
        return classifying(model, new VerdictNames(model), new PacketNeeds(0, 0), wanted, sinks);
    }

    /**
     * The same, for a model that may be {@link #replaceModel replaced}.
     *
     * @param names those that the sinks go by
     * @param reserve what waiting flows keep for later models
     */
    public static Pipeline classifying(
            Model model,
            VerdictNames names,
            PacketNeeds reserve,
            PipelineSettings wanted,
            Supplier<VerdictSink> sinks) {
        PipelineSettings settings = model.votesInGroups() || model.readsWindows()
                ? wanted.withWorkers(Math.min(wanted.workers(), 1))
                : wanted;
        long windowBytes = WindowClassifier.share(model, budget(settings));
        long budget = budget(settings) - windowBytes;
        Roster roster = new Roster(model, names);
        long leastOfAll = Long.MAX_VALUE;
        for (int i = 0; i < model.classifiers().size(); i++) {
            int number = i;
            Classifier classifier = model.classifiers().get(i);
            PacketNeeds needs = classifier.needs().or(reserve);
            IntToLongFunction scorerBytes = classifier.predictor()::estimateBytes;
            long least = Footprint.leastBytes(model.rules(), needs, false, scorerBytes.applyAsLong(1));
            if (least <= budget) {
                Pipeline pipeline = new Pipeline(
                        classifier.name(),
                        start(
                                settings.withMemoryBytes(budget),
                                model.rules(),
                                needs,
                                scorerBytes,
                                batchSize -> new FlowClassifier(
                                        roster,
                                        number,
                                        batchSize,
                                        windowBytes,
                                        wanted.workers(),
                                        sinks.get(),
                                        FlowClassifier.UNTIMED)));
                pipeline.stages.decideAt(classifier.needs());
                return pipeline;
            }
            leastOfAll = Math.min(leastOfAll, least);
        }
        throw Footprint.tooLittle(
                settings.memoryBytes(), budget + windowBytes, WindowClassifier.leastBudget(model, leastOfAll));
    }

    /**
     * Reads the source to its end on packet time, waiting for slow listeners, and ends every flow. When it returns, the
     * listeners have had everything and their work is visible to the caller. That also holds for the packets that came
     * before an error of the source. It may be called again, for a capture that shares no flow with this one.
     *
     * @throws IOException from the source, or from a listener as an {@link UncheckedIOException}, after which the
     *     pipeline can only be closed
     */
    @Override
    public void run(PacketSource source) throws IOException {
        stages.read(source, stages.dispatcher, stages.threads::checkHealth);
    }

    /** For a caller with a loop of its own, in place of {@link #run}: takes the packets. */
    public PacketHandler input() {
        return stages.dispatcher;
    }

    /** For such a caller: passes on what has gathered, without waiting for other threads, and throws what a worker threw. */
    public void handOn() {
        stages.handOn();
    }

    /** For such a caller: ends every flow, as {@link #run} does. */
    public void endFlows() {
        stages.dispatcher.finish();
    }

    /** Adds a tap for the packets of every later replay; null adds none. */
    public void tap(@Nullable PacketTap tap) {
        stages.dispatcher.tap(tap);
    }

    /**
     * Has a model's best classifier decide the flows that are not ready yet. It must have the first model's flow rules, and read no
     * more than that and the reserve. A tap may call it.
     */
    public void replaceModel(Model model) {
        catchUp();
        stages.decideAt(model.best().needs());
        stages.use(model);
    }

    /** See {@link Dispatcher#catchUp}. A tap may call it. */
    public void catchUp() {
        stages.dispatcher.catchUp();
    }

    /** The name of the classifier that {@link #classifying} chose; empty for any other pipeline. */
    public String classifier() {
        return classifier;
    }

    /** The totals of all replays so far. */
    @Override
    public Statistics statistics() {
        return stages.statistics(0);
    }

    /** Stops the workers and frees the off-heap memory. */
    @Override
    public void close() {
        stages.close();
    }

    private static long budget(PipelineSettings settings) {
        return MemoryGovernor.budget(settings.memoryBytes(), new HostMemory().spareBytes());
    }

    /** @param listenerFor takes the batch size */
    private static Stages start(
            PipelineSettings settings,
            FlowRules rules,
            PacketNeeds needs,
            IntToLongFunction scorerBytes,
            IntFunction<FlowListener> listenerFor) {
        Footprint footprint = Footprint.fit(settings, rules, needs, false, scorerBytes);
        List<FlowListener> listeners = new ArrayList<>();
        for (int i = 0; i < footprint.rings(); i++) {
            listeners.add(listenerFor.apply(footprint.batchSize()));
        }
        long offHeapBytes = settings.memoryBytes() - footprint.rings() * scorerBytes.applyAsLong(footprint.batchSize());
        Stages stages = new Stages(footprint, offHeapBytes, listeners, footprint.rings(), settings.hashSeed());
        try {
            for (int i = 0; i < footprint.workers(); i++) {
                stages.threads.startPolling(new ReplayWorker(i, stages.rings.get(i), stages.tables.get(i)));
            }
        } catch (RuntimeException | Error e) {
            stages.close();
            throw e;
        }
        return stages;
    }
}
