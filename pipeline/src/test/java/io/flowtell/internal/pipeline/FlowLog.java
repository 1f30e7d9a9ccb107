package io.flowtell.internal.pipeline;

import static java.util.stream.Collectors.toSet;

import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.TsharkTuples;
import io.flowtell.internal.encoder.Flow;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Keeps the records of a run with one worker. */
final class FlowLog implements VerdictSink {
    record Entry(int protocol, String client, String server, long packets, long bytes, int label, float confidence) {}

    final List<Entry> entries = new ArrayList<>();

    @Override
    public void onRecord(Flow flow) {
        entries.add(new Entry(
                flow.protocol(),
                endpoint(flow, flow.client()),
                endpoint(flow, flow.server()),
                flow.packets(),
                flow.bytes(),
                flow.label(),
                flow.confidence()));
    }

    long packets() {
        return entries.stream().mapToLong(Entry::packets).sum();
    }

    Set<String> tcpAndUdpTuples() {
        return entries.stream()
                .filter(entry -> entry.protocol() == 6 || entry.protocol() == 17)
                .map(entry -> TsharkTuples.tuple(entry.protocol(), entry.client(), entry.server()))
                .collect(toSet());
    }

    private static String endpoint(Flow flow, int side) {
        return Headers.endpoint(flow.isIpv6(), flow.addressHigh(side), flow.addressLow(side), flow.port(side));
    }
}
