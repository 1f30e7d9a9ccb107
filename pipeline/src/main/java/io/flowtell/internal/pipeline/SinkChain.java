package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.Flow;
import java.util.List;

/** See {@link VerdictSink#all}. */
final class SinkChain implements VerdictSink {
    private final VerdictSink[] sinks;
    private final VerdictSink[] trafficSinks;

    SinkChain(List<VerdictSink> sinks) {
        this.sinks = sinks.toArray(new VerdictSink[0]);
        trafficSinks = sinks.stream().filter(VerdictSink::countsTraffic).toArray(VerdictSink[]::new);
    }

    @Override
    public void onVerdict(Flow flow) {
        for (VerdictSink sink : sinks) {
            sink.onVerdict(flow);
        }
    }

    @Override
    public void onRecord(Flow flow) {
        for (VerdictSink sink : sinks) {
            sink.onRecord(flow);
        }
    }

    @Override
    public boolean countsTraffic() {
        return trafficSinks.length > 0;
    }

    @Override
    public void onTraffic(int label, long packets, long bytes) {
        for (VerdictSink sink : trafficSinks) {
            sink.onTraffic(label, packets, bytes);
        }
    }

    @Override
    public void flush() {
        for (VerdictSink sink : sinks) {
            sink.flush();
        }
    }
}
