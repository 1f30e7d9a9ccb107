package io.flowtell.internal.netflow;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.concurrent.UnsafeBuffer;

/** What a decoder or a source has handed on. */
final class Collected implements PacketHandler {
    static final long NOW_NS = Messages.EXPORT_SECONDS * FlowTimes.SECOND;

    record Seen(
            String source,
            String destination,
            int protocol,
            long packets,
            long bytes,
            FlowRecord.Role role,
            int tcpFlags,
            long startNs,
            long durationNs) {
        String counts() {
            return source + " " + destination + " " + protocol + " " + packets + " " + bytes;
        }
    }

    final List<Seen> records = new ArrayList<>();
    final Map<ExportCounter, Long> counts = new EnumMap<>(ExportCounter.class);
    final Sender sender = new Sender().set(0, 1, 50_000);
    final ExportDecoder decoder = new ExportDecoder(this);
    long nowNs = NOW_NS;

    /** Each lies in a buffer of its exact size, so a read past it throws. */
    Collected decode(byte[]... datagrams) {
        for (byte[] datagram : datagrams) {
            decoder.decode(sender, new UnsafeBuffer(datagram), 0, datagram.length, nowNs);
        }
        return this;
    }

    Collected finish() {
        decoder.finish();
        return this;
    }

    Collected drain(PacketSource source) throws IOException {
        while (source.poll(this) != PacketSource.END) {}
        return this;
    }

    long count(ExportCounter counter) {
        return counts.getOrDefault(counter, 0L);
    }

    Map<ExportCounter, Long> problems() {
        Map<ExportCounter, Long> problems = new HashMap<>(counts);
        problems.keySet().removeIf(counter -> counter.problem().isEmpty());
        return problems;
    }

    List<Long> bytes() {
        return records.stream().map(Seen::bytes).toList();
    }

    @Override
    public void onFrame(Frame frame) {
        throw new AssertionError("a source of records gave a frame");
    }

    @Override
    public void onFlowRecord(FlowRecord flow) {
        records.add(new Seen(
                Headers.endpoint(flow.ipv6, flow.sourceHigh, flow.sourceLow, flow.sourcePort),
                Headers.endpoint(flow.ipv6, flow.destinationHigh, flow.destinationLow, flow.destinationPort),
                flow.protocol,
                flow.packets,
                flow.bytes,
                flow.role,
                flow.tcpFlags,
                flow.startNs,
                flow.durationNs));
    }

    @Override
    public void onExport(ExportCounter counter, long count) {
        assertThat(count).isNotNegative();
        if (count > 0) {
            counts.merge(counter, count, Long::sum);
        }
    }
}
