package io.flowtell.benchmarks;

import io.flowtell.internal.encoder.FlowCounter;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import io.flowtell.internal.inference.VectorWarmUp;
import io.flowtell.internal.pipeline.Pipeline;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.Statistics;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Time a packet of {@link SyntheticTraffic} through the whole pipeline, to CSV rows that are formatted and discarded. One
 * replay spans the trial, and JMH's thread sleeps while it runs. {@code -prof gc} shows what all threads allocate.
 * The last iteration's figure includes the tear-down, so read the median; longer iterations thin out JMH's own share.
 */
@Measurement(iterations = 4, time = 2)
@State(Scope.Thread)
public class PipelineBenchmark extends Suite {
    private static final String STARTER = "starter";

    /** Threads beside the capture thread. */
    @Param({"0", "1", "2"})
    public int workers;

    /** A model file, or the built-in one. */
    @Param(STARTER)
    public String model;

    private final MeteredSource source = new MeteredSource();
    private final FutureTask<Statistics> replay = new FutureTask<>(this::replay);

    public PipelineBenchmark() {}

    @Setup
    public void fillTable() throws InterruptedException, ExecutionException {
        VectorWarmUp.awaitReady();
        Thread.ofPlatform().name("capture").daemon().start(replay);
        for (int sent = 0; sent < SyntheticTraffic.PACKETS_TO_FILL_TABLE; sent += MeteredSource.PORTION_PACKETS) {
            classify();
        }
    }

    @Benchmark
    @OperationsPerInvocation(MeteredSource.PORTION_PACKETS)
    public void classify() throws InterruptedException, ExecutionException {
        if (!source.sendPortion()) {
            throw new IllegalStateException("the replay ended early, with " + replay.get());
        }
    }

    @TearDown
    public void checkEveryPacketWasHandled() throws InterruptedException, ExecutionException {
        source.close();
        Statistics statistics = replay.get();
        System.out.println(statistics.packets() + " packets, " + statistics.counters());
        if (statistics.count(FlowCounter.FLOW_PACKETS) != statistics.packets()
                || statistics.count(FlowCounter.VERDICTS) < statistics.packets() / SyntheticTraffic.PACKETS_PER_FLOW) {
            throw new IllegalStateException("the pipeline left work undone: " + statistics);
        }
    }

    private Statistics replay() throws IOException {
        try (source) {
            Model loaded = model.equals(STARTER) ? ModelFile.starter() : ModelFile.read(Path.of(model));
            PipelineSettings settings = PipelineSettings.defaults().withWorkers(workers);
            try (Pipeline pipeline = Pipeline.classifying(loaded, settings, new DiscardedRows(loaded)::newSink)) {
                pipeline.run(source);
                return pipeline.statistics();
            }
        }
    }
}
