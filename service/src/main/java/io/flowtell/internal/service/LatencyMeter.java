package io.flowtell.internal.service;

import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.pipeline.VerdictSink;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.SingleWriterRecorder;
import org.agrona.concurrent.HighResolutionClock;

/** Times verdicts from the timestamp of the packet that made their flow ready. Flows that waited out the deadline have none. */
final class LatencyMeter {
    private static final long MAX_MICROS = 60_000_000;
    private static final int DIGITS = 2;

    private final List<SingleWriterRecorder> recorders = new CopyOnWriteArrayList<>();
    private final Histogram total = new Histogram(MAX_MICROS, DIGITS);

    VerdictSink newSink() {
        SingleWriterRecorder recorder = new SingleWriterRecorder(MAX_MICROS, DIGITS);
        recorders.add(recorder);
        return new VerdictSink() {
            @Override
            public void onVerdict(Flow flow) {
                if (flow.wasReadyByPacket()) {
                    long waitedNs = HighResolutionClock.epochNanos() - flow.firstTimestampNs() - flow.durationNs();
                    recorder.recordValue(Math.clamp(waitedNs / 1000, 0, MAX_MICROS));
                }
            }
        };
    }

    /** All so far, in microseconds. Any thread may ask. */
    synchronized Histogram snapshot() {
        recorders.forEach(recorder -> total.add(recorder.getIntervalHistogram()));
        return total.copy();
    }
}
