package io.flowtell.service;

import io.flowtell.pipeline.PipelineSettings;
import io.flowtell.pipeline.VerdictFormat;
import io.flowtell.scheduler.Goal;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Service} runs.
 *
 * @param pipeline for all capture threads together
 * @param rows null to write none
 * @param metrics null to serve none
 * @param stateFile null to keep none
 */
public record ServiceSettings(
        PipelineSettings pipeline,
        Goal goal,
        @Nullable Rows rows,
        @Nullable InetSocketAddress metrics,
        @Nullable Path stateFile) {
    /** The service closes the destination, which writes its own header. */
    public record Rows(VerdictFormat format, boolean atEnd, RowDestination destination) {}
}
