package io.flowtell.internal.pipeline;

import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** How verdicts are written as text. */
public enum VerdictFormat {
    CSV,
    JSONL,
    /** Zeek's conn.log. */
    ZEEK,
    /** The flow events of Suricata's eve.json. */
    EVE;

    /** Whether its rows are of ended flows, whatever is asked. */
    public boolean isOfEndedFlows() {
        return this == ZEEK || this == EVE;
    }

    /** What a file of such rows starts with; empty for JSON. */
    public String header(boolean atEnd, boolean withFlowClass) {
        return switch (this) {
            case CSV -> RowSyntax.CSV.header(VerdictWriter.columns(atEnd, withFlowClass));
            case ZEEK -> ZeekWriter.header(withFlowClass);
            case JSONL, EVE -> "";
        };
    }

    /**
     * A sink for one worker, which allocates nothing for a flow.
     *
     * @param atEnd whether a row is written when its flow ends, with its counters, and not when it is decided
     * @param output takes whole rows, and must have consumed them when it returns
     */
    public VerdictSink newWriter(VerdictNames names, boolean atEnd, Consumer<ByteBuffer> output) {
        return switch (this) {
            case CSV -> new VerdictWriter(names, RowSyntax.CSV, atEnd, output);
            case JSONL -> new VerdictWriter(names, RowSyntax.JSONL, atEnd, output);
            case ZEEK -> new ZeekWriter(names, output);
            case EVE -> new EveWriter(names, output);
        };
    }
}
