package io.flowtell;

import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.encoder.PacketNeeds;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.Pipeline;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictSink;
import java.util.function.Supplier;

/**
 * Not part of the API. It lets Flowtell's own commands give a pipeline the kinds of source and sink that the API does not offer.
 *
 * @hidden
 */
@SuppressWarnings("InvalidBlockTag") // javadoc does take @hidden on a class
public final class InternalAccess {
    private InternalAccess() {}

    public static TrafficModel publish(Model model) {
        return new TrafficModel(model);
    }

    /**
     * As {@link Flowtell#open} for files; see {@link Pipeline#classifying}.
     *
     * @param source stays the caller's to close
     */
    public static SourcePipeline open(
            Flowtell flowtell,
            PacketSource source,
            VerdictNames names,
            PacketNeeds reserve,
            Supplier<VerdictSink> sinks) {
        return new SourcePipeline(flowtell.replaying(names, reserve, sinks), source, () -> {}, null);
    }

    /** Of a pipeline that {@link #open} made. */
    public static Pipeline inside(SourcePipeline opened) {
        return (Pipeline) opened.pipeline;
    }
}
