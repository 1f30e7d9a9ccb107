package io.flowtell.internal.capture;

/** Receives what a {@link PacketSource} reads, on the thread that polls it. */
public interface PacketHandler {
    /** The frame and its bytes are valid only during the call. */
    void onFrame(Frame frame);

    /** From a source of flow records, in place of frames. The record is valid only during the call. */
    default void onFlowRecord(FlowRecord record) {}

    /** From a source of flow records: adds to one of its counts. */
    default void onExport(ExportCounter counter, long count) {}

    /** The packets that follow belong to another capture: no flow continues into it. */
    default void onRestart() {}

    /** The source may now wait for input, so nothing should be held back for a fuller batch. */
    default void onPause() {}

    /** As {@link #onPause}, from a source that knows the time: no later packet has an earlier timestamp. */
    default void onSilence(long timestampNs) {}

    /** Packets existed that the source could not deliver. */
    default void onDropped(DropReason reason, long packets) {}
}
