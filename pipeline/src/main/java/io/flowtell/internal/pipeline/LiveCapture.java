package io.flowtell.internal.pipeline;

import io.flowtell.internal.capture.DropReason;
import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.ringbuffer.Dispatcher;

/** The capture thread of a live pipeline: passes everything to the dispatcher, and does its own duties between packets. */
final class LiveCapture implements PacketHandler {
    private final Dispatcher dispatcher;
    private final WorkerThreads threads;
    private final Crew crew;
    private final long flushIntervalNs;
    private volatile long lastFlushNs = System.nanoTime();

    LiveCapture(Stages stages, Crew crew, long flushIntervalNs) {
        dispatcher = stages.dispatcher;
        threads = stages.threads;
        this.crew = crew;
        this.flushIntervalNs = flushIntervalNs;
    }

    /** Any thread may ask. */
    long lastFlushNs() {
        return lastFlushNs;
    }

    /** A source that never pauses must not leave packets in a part-filled block. */
    void afterPoll() {
        if (System.nanoTime() - lastFlushNs >= flushIntervalNs) {
            dispatcher.tick();
            afterFlush();
        } else {
            crew.handOverIfDue(dispatcher);
        }
    }

    @Override
    public void onFrame(Frame frame) {
        dispatcher.onFrame(frame);
    }

    @Override
    public void onFlowRecord(FlowRecord record) {
        dispatcher.onFlowRecord(record);
    }

    @Override
    public void onRestart() {
        dispatcher.onRestart();
    }

    @Override
    public void onPause() {
        dispatcher.onPause();
        afterFlush();
    }

    @Override
    public void onSilence(long timestampNs) {
        dispatcher.onSilence(timestampNs);
        afterFlush();
    }

    @Override
    public void onDropped(DropReason reason, long packets) {
        dispatcher.onDropped(reason, packets);
    }

    @Override
    public void onExport(ExportCounter counter, long count) {
        dispatcher.onExport(counter, count);
    }

    private void afterFlush() {
        lastFlushNs = System.nanoTime();
        threads.checkHealth();
        crew.handOverIfDue(dispatcher);
    }
}
