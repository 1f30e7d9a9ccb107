package io.flowtell.internal.netflow;

import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.capture.PacketHandler;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/** Turns the successive replies of some switches into flow records, and gives those out in parts. It belongs to one thread. */
final class ReplyRecords {
    private static final int MAX_SWITCHES = 1024;

    /** 2000-01-01, when a recording is taken to begin: replies have no time. */
    private static final long RECORDING_START_NS = 946_684_800 * FlowTimes.SECOND;

    private final Map<String, SwitchCounters> switches = new HashMap<>();
    private final FlowRecord record = new FlowRecord();
    private final Deque<Exchange> waiting = new ArrayDeque<>();
    private int followed;
    private long endNs;
    private long latestNs = RECORDING_START_NS;

    /** Takes a reply from a file. None may be {@link #waiting}. */
    void takeRecorded(FlowReply reply, PacketHandler counts) {
        SwitchCounters known = switches.get(reply.datapath());
        take(reply, known == null ? latestNs : known.reckonTime(reply, latestNs), Long.MAX_VALUE, counts);
    }

    /**
     * Takes a reply that was made at this time. None may be {@link #waiting}.
     *
     * @param oldestNs the greatest age at which an entry of a switch's first reply has its traffic so far reported
     */
    void take(FlowReply reply, long nowNs, long oldestNs, PacketHandler counts) {
        counts.onExport(ExportCounter.REPLIES, 1);
        counts.onExport(ExportCounter.REFUSED_ENTRIES, reply.refused());
        if (switches.size() == MAX_SWITCHES && !switches.containsKey(reply.datapath())) {
            counts.onExport(ExportCounter.REFUSED_ENTRIES, reply.entries().size());
            return;
        }
        SwitchCounters counters = switches.computeIfAbsent(reply.datapath(), _ -> new SwitchCounters());
        int others = followed - counters.size();
        waiting.addAll(counters.take(reply, nowNs, oldestNs, RyuReader.MAX_ENTRIES - others, counts));
        followed = others + counters.size();
        endNs = nowNs;
        latestNs = Math.max(latestNs, nowNs);
        // Each reply is an exporter of its own, so that a record whose partner a full ring dropped finds none in the
        // next.
        record.exporter++;
    }

    /** The flows that are yet to be delivered. */
    int waiting() {
        return waiting.size();
    }

    /** The time of the latest reply. */
    long latestNs() {
        return latestNs;
    }

    /** Delivers up to so many flows, and returns how many. */
    int deliver(int most, long arrivalNs, PacketHandler handler) {
        int count = Math.min(most, waiting.size());
        record.arrivalNs = arrivalNs;
        for (int flow = 0; flow < count; flow++) {
            waiting.remove().deliver(record, endNs, handler);
        }
        return count;
    }
}
