package io.flowtell.pipeline;

import io.flowtell.encoder.Flow;
import io.flowtell.inference.Model;

/**
 * Takes one worker's labelled flows, on that worker's thread. A flow is valid only during the call, and its {@link
 * Flow#label} indexes {@link Model#verdictLabels}, its {@link Flow#classifier} {@link Model#classifiers}. An exception ends the run.
 */
public interface VerdictSink {
    /** Once for every flow, when it is decided. Its counters and duration are not final, and not repeatable. */
    default void onVerdict(Flow flow) {}

    /** When the flow ends, after its verdict, and whenever an active timeout cuts a record of it. */
    default void onRecord(Flow flow) {}

    /** Nothing more is coming for now: pass on whatever is buffered. */
    default void flush() {}
}
