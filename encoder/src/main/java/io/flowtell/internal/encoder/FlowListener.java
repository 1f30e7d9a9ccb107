package io.flowtell.internal.encoder;

/** Takes one {@link FlowTable}'s flows, on its worker's thread. Arguments are valid only during the call. */
public interface FlowListener {
    /** Must call {@link Flow#decide} on every row. Each flow is in exactly one batch, or each record if it is decided at its end. */
    void onBatch(FlowBatch batch);

    /** A decided flow has ended, or an active timeout has cut a record of it. Each packet is in exactly one record. */
    void onRecord(Flow flow);

    /** Whether to call {@link #onTraffic}. Asked once. */
    default boolean countsTraffic() {
        return false;
    }

    /** Every packet of every flow, once, as soon as the flow is decided. */
    default void onTraffic(int label, long packets, long bytes) {}

    /** Only where flows are decided at their end: every record whose last packet came before this time of the packet clock has been in a batch. */
    default void onRecordsBefore(long clockNs) {}

    /** Only where flows are decided at their end: a capture is over, and all its records have been given. */
    default void onRecordsOver() {}

    /** Nothing more is coming for now: pass on whatever is buffered. */
    default void onPause() {}
}
