package io.flowtell.internal.service;

import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.RemoteOutput;
import io.flowtell.internal.pipeline.VerdictFormat;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictSink;
import io.flowtell.internal.scheduler.Goal;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Service} runs.
 *
 * @param pipeline for all capture threads together
 * @param rows null to write none
 * @param remote null to send verdicts to no other program
 * @param metrics null to serve none
 * @param stateFile null to keep none
 * @param unknownFile for the first packets of unknown flows; null to save none
 * @param tutor null unless the model is learnt as it runs; its file is then not read again. The service closes it
 * @param observers whatever else takes the verdicts
 */
public record ServiceSettings(
        PipelineSettings pipeline,
        Goal goal,
        @Nullable Rows rows,
        RemoteOutput.@Nullable Opener remote,
        @Nullable InetSocketAddress metrics,
        @Nullable Path stateFile,
        @Nullable Path unknownFile,
        @Nullable Tutor tutor,
        List<Observer> observers) {
    /** Is asked once, and returns what makes a sink for each worker. Those must not make a worker wait. */
    public interface Observer {
        Supplier<VerdictSink> sinks(VerdictNames names);
    }

    /** The service closes the destination, which writes its own header. */
    public record Rows(VerdictFormat format, boolean atEnd, RowDestination destination) {}
}
