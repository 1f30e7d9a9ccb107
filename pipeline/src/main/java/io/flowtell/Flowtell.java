package io.flowtell;

import static java.util.Objects.requireNonNullElse;

import io.flowtell.internal.capture.CaptureException;
import io.flowtell.internal.capture.CaptureFiles;
import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.Interfaces;
import io.flowtell.internal.capture.LiveSource;
import io.flowtell.internal.encoder.PacketNeeds;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.LivePipeline;
import io.flowtell.internal.pipeline.Pipeline;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.ScheduleListener;
import io.flowtell.internal.pipeline.Scheduling;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictSink;
import io.flowtell.internal.scheduler.Goal;
import io.flowtell.internal.scheduler.Profile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Opens pipelines that label flows with a model. It is immutable, so a method that sets something returns a copy.
 *
 * {@snippet :
 * try (SourcePipeline pipeline = Flowtell.using(TrafficModel.starter()).open(Source.files(capture), System.out::println)) {
 *     pipeline.run();
 * }
 * }
 */
public final class Flowtell {
    private static final PacketNeeds NO_RESERVE = new PacketNeeds(0, 0);

    private final Model model;
    private final @Nullable Integer workers;
    private final long memoryBytes;

    private Flowtell(Model model, @Nullable Integer workers, long memoryBytes) {
        this.model = model;
        this.workers = workers;
        this.memoryBytes = memoryBytes;
    }

    /** Starts from the default settings. */
    public static Flowtell using(TrafficModel model) {
        return new Flowtell(model.model, null, PipelineSettings.DEFAULT_MEMORY_BYTES);
    }

    /**
     * Sets how many threads follow and score the flows, beside the one that feeds the pipeline: by default one a core, up to 6. With 0 the
     * feeding thread does everything, and calls the listener. On an interface this is the most that are used, and at least one is.
     */
    public Flowtell workers(int count) {
        return new Flowtell(model, count, memoryBytes);
    }

    /**
     * Sets the most memory for flows and queues, nearly all of it off the heap: by default 512 MiB, which holds 2.5 million flows. It is
     * used only as flows arrive. A full table ends its longest-silent flows early.
     */
    public Flowtell memoryBytes(long bytes) {
        return new Flowtell(model, workers, bytes);
    }

    /**
     * Opens a source, and starts the threads of a pipeline that will read it.
     *
     * @throws IOException if the source cannot be opened
     * @throws IllegalArgumentException if a setting is out of range, or the model reads a table's columns that traffic does not have
     * @throws IllegalStateException if the JVM lacks a flag, which the message names
     */
    public SourcePipeline open(Source source, VerdictListener listener) throws IOException {
        VerdictNames names = new VerdictNames(model);
        ListenerSink sink = sinkFor(listener, names);
        return source.interfaceName == null
                ? openFiles(source.files, names, sink)
                : openInterface(source.interfaceName, source.filter, names, sink);
    }

    /**
     * Starts the threads of a pipeline that takes packets from the caller's own loop.
     *
     * @param linkType how the packets begin, as pcap files number it: {@link PushPipeline#ETHERNET}, {@link PushPipeline#RAW_IP} or another
     * @throws IllegalArgumentException if a setting is out of range, or the model reads a table's columns that traffic does not have
     */
    public PushPipeline openForPush(int linkType, VerdictListener listener) {
        VerdictNames names = new VerdictNames(model);
        ListenerSink sink = sinkFor(listener, names);
        return new PushPipeline(replaying(names, NO_RESERVE, () -> sink), linkType, sink);
    }

    Pipeline replaying(VerdictNames names, PacketNeeds reserve, Supplier<VerdictSink> sinks) {
        return Pipeline.classifying(model, names, reserve, applyTo(PipelineSettings.defaults()), sinks);
    }

    private SourcePipeline openFiles(List<Path> paths, VerdictNames names, ListenerSink sink) throws IOException {
        CaptureFiles files = new CaptureFiles(sink::onWarning);
        try {
            if (!files.open(CaptureInput.expand(paths))) {
                throw new CaptureException("found no capture in " + paths.getFirst() + "; name pcap or pcapng files");
            }
            return new SourcePipeline(replaying(names, NO_RESERVE, () -> sink), files, files::free, sink);
        } catch (IOException | RuntimeException | Error e) {
            files.free();
            throw e;
        }
    }

    private SourcePipeline openInterface(String name, String filter, VerdictNames names, ListenerSink sink)
            throws IOException {
        JvmFlags.requireNativeAccess();
        Scheduling scheduling = new Scheduling(Goal.DEFAULT, Profile.estimate(model), new ScheduleListener() {});
        LivePipeline pipeline =
                new LivePipeline(model, names, applyTo(PipelineSettings.liveDefaults()), scheduling, () -> sink);
        try {
            LiveSource link = Interfaces.open(List.of(name), filter, 1, false, sink::onWarning)
                    .getFirst();
            return new SourcePipeline(pipeline, link, link::close, sink);
        } catch (IOException | RuntimeException | Error e) {
            pipeline.close();
            throw e;
        }
    }

    private PipelineSettings applyTo(PipelineSettings defaults) {
        return defaults.withMemoryBytes(memoryBytes).withWorkers(requireNonNullElse(workers, defaults.workers()));
    }

    private static ListenerSink sinkFor(VerdictListener listener, VerdictNames names) {
        ListenerSink sink = new ListenerSink(listener, names);
        JvmFlags.warnOfSlowScoring(listener);
        return sink;
    }
}
