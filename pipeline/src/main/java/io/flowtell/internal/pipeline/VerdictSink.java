package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.Flow;
import java.util.List;

/**
 * Takes one worker's labelled flows, on that worker's thread. A flow is valid only during the call, and {@link
 * VerdictNames} explains its numbers. An exception ends the run.
 */
public interface VerdictSink {
    /**
     * Once for every flow, when it is decided. Its counters and duration are not final, and not repeatable. A sink that calls
     * {@link Flow#overrule} here overrules the classifier.
     */
    default void onVerdict(Flow flow) {}

    /** When the flow ends, after its verdict, and whenever an active timeout cuts a record of it. */
    default void onRecord(Flow flow) {}

    /** Whether to call {@link #onTraffic}, which costs a little for each packet. Asked once. */
    default boolean countsTraffic() {
        return false;
    }

    /** Every packet of every flow, once: those up to the verdict just after it, and later ones as they come. */
    default void onTraffic(int label, long packets, long bytes) {}

    /** For a record that gets its verdict after it has ended: all that a flow table would have called, at once. */
    default void onWholeRecord(Flow flow, boolean countsTraffic) {
        onVerdict(flow);
        if (countsTraffic) {
            onTraffic(flow.label(), flow.packets(), flow.bytes());
        }
        onRecord(flow);
    }

    /** Nothing more is coming for now: pass on whatever is buffered. */
    default void flush() {}

    /** One sink that passes everything to each of these, in order. */
    static VerdictSink all(List<VerdictSink> sinks) {
        return sinks.size() == 1 ? sinks.getFirst() : new SinkChain(sinks);
    }
}
