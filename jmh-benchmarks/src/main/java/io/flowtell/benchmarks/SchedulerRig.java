package io.flowtell.benchmarks;

import io.flowtell.internal.inference.Model;
import java.nio.file.Path;

/**
 * What the measurements of the scheduler work with.
 *
 * @param model the default one
 * @param plots a folder, which need not exist
 */
record SchedulerRig(Workspace workspace, DataSet data, Model model, RecordedFlows flows, Path plots, boolean quick) {
    /** How long or how often something runs. */
    <T> T fullOrQuick(T full, T brief) {
        return quick ? brief : full;
    }
}
