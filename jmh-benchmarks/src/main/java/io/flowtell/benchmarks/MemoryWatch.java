package io.flowtell.benchmarks;

import io.flowtell.internal.pipeline.LivePipeline;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;

/** Samples the memory of a live pipeline and of this process, and lowers the pipeline's limit once, when told to. */
final class MemoryWatch {
    static final Duration INTERVAL = Duration.ofMillis(20);

    /** Sizes are in MiB. */
    record Reading(double seconds, double offHeap, double process, boolean afterLimit) {}

    private final List<Reading> readings = new ArrayList<>();
    private final FutureTask<List<Reading>> task = new FutureTask<>(this::watch);
    private final long startNs = System.nanoTime();
    private final LivePipeline pipeline;
    private final BooleanSupplier limitIsDue;
    private final long limitBytes;
    private volatile boolean stopped;

    private MemoryWatch(LivePipeline pipeline, BooleanSupplier limitIsDue, long limitBytes) {
        this.pipeline = pipeline;
        this.limitIsDue = limitIsDue;
        this.limitBytes = limitBytes;
    }

    /** It must finish before the pipeline is closed. */
    static MemoryWatch start(LivePipeline pipeline, BooleanSupplier limitIsDue, long limitBytes) {
        MemoryWatch watch = new MemoryWatch(pipeline, limitIsDue, limitBytes);
        Thread.ofPlatform().name("memory-watch").daemon().start(watch.task);
        return watch;
    }

    static double mebibytes(long bytes) {
        return (double) bytes / (1 << 20);
    }

    /** Ends the sampling. The first reading after the limit has the time at which that was set. */
    List<Reading> finish() throws InterruptedException, ExecutionException {
        stopped = true;
        return task.get();
    }

    private List<Reading> watch() throws IOException, InterruptedException {
        boolean limited = false;
        while (!stopped) {
            double seconds = (double) (System.nanoTime() - startNs) / 1e9;
            if (!limited && limitIsDue.getAsBoolean()) {
                pipeline.limitMemory(limitBytes);
                limited = true;
            }
            readings.add(new Reading(
                    seconds,
                    mebibytes(pipeline.residentBytes()),
                    mebibytes(PeakMemory.statusBytes(ProcessHandle.current(), "VmRSS")),
                    limited));
            Thread.sleep(INTERVAL);
        }
        return readings;
    }
}
