package io.flowtell.internal.pipeline;

import java.io.IOException;

/** Something that needs both a replay's packets and its verdicts. */
public interface Attachment {
    /** For one more worker of the pipeline. */
    VerdictSink newSink();

    /** Comes once the pipeline is sure to run, and before its first packet. */
    void attach(Pipeline pipeline) throws IOException;
}
