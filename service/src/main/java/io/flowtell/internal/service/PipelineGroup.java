package io.flowtell.internal.service;

import io.flowtell.internal.capture.LiveSource;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.LivePipeline;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.Statistics;
import io.flowtell.internal.scheduler.Profile;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.agrona.CloseHelper;
import org.agrona.LangUtil;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline and a capture thread for each source. The sources share no flow, so the pipelines share nothing but their
 * names and sinks' outputs, and each gets an equal part of the memory and the workers.
 */
final class PipelineGroup implements AutoCloseable {
    /** Every thread of a pipeline is woken many times in this while. */
    private static final Duration STALL = Duration.ofSeconds(2);

    private final List<LiveSource> sources;
    private final List<LivePipeline> pipelines = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    /** It closes the sources, also if it throws. */
    PipelineGroup(
            List<LiveSource> sources, PipelineSettings settings, Function<PipelineSettings, LivePipeline> pipelineFor) {
        this.sources = sources;
        PipelineSettings share = settings.withMemoryBytes(settings.memoryBytes() / sources.size())
                .withWorkers(Math.max(1, settings.workers() / sources.size()));
        try {
            for (int i = 0; i < sources.size(); i++) {
                pipelines.add(pipelineFor.apply(share));
            }
        } catch (IllegalArgumentException e) {
            close();
            throw sources.size() == 1
                    ? e
                    : new IllegalArgumentException(e.getMessage() + " for each capture thread", e);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    /** @param whenOneEnds runs on each capture thread, as the last thing that it does */
    void start(Runnable whenOneEnds) {
        for (int i = 0; i < sources.size(); i++) {
            LivePipeline pipeline = pipelines.get(i);
            LiveSource source = sources.get(i);
            threads.add(Thread.ofPlatform()
                    .name("flowtell-capture-" + i)
                    .daemon()
                    .start(() -> {
                        try {
                            pipeline.run(source);
                        } catch (IOException | RuntimeException | Error e) {
                            failure.compareAndSet(null, e);
                        }
                        whenOneEnds.run();
                    }));
        }
    }

    List<LivePipeline> pipelines() {
        return pipelines;
    }

    /** All take the model, or, since they are alike, the first refuses it. */
    void replaceModel(Model model, Profile profile) {
        pipelines.forEach(pipeline -> pipeline.replaceModel(model, profile));
    }

    Statistics statistics() {
        return pipelines.stream()
                .map(LivePipeline::statistics)
                .reduce(Statistics::plus)
                .orElseThrow();
    }

    /** Empty if there is none. */
    String trouble() {
        if (pipelines.stream().anyMatch(pipeline -> pipeline.stalledNs() > STALL.toNanos())) {
            return "a thread has made no progress for " + STALL.toSeconds() + " s";
        }
        return sources.stream()
                .map(LiveSource::trouble)
                .filter(trouble -> !trouble.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** Returns once every flow is decided and given to the sinks, and throws what a capture thread threw. */
    void finish() throws IOException, InterruptedException {
        sources.forEach(LiveSource::stop);
        for (Thread thread : threads) {
            thread.join();
        }
        switch (failure.get()) {
            case null -> {}
            case IOException e -> throw e;
            case Throwable e -> LangUtil.rethrowUnchecked(e);
        }
    }

    /** A capture thread that outlived the call would write to memory that has been freed. */
    @Override
    public void close() {
        sources.forEach(LiveSource::stop);
        boolean interrupted = false;
        for (Thread thread : threads) {
            while (thread.isAlive()) {
                try {
                    thread.join();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        }
        CloseHelper.closeAll(pipelines);
        CloseHelper.closeAll(sources);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
