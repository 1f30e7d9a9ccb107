package io.flowtell.benchmarks;

import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.capture.PcapWriter;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.encoder.PacketNeeds;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.Pipeline;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.VerdictSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.agrona.collections.Hashing;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * The first packets of real flows, to be sent again under other addresses. Every classifier of the model gives each of
 * them a label from these packets alone, so in a paced run only a loss can leave one unknown or waiting for its deadline.
 */
final class RecordedFlows {
    static final int PACKETS_PER_FLOW = 8;

    private static final int HANDSHAKE_PACKETS = 3;
    private static final long TRIAL_MEMORY_BYTES = 8 << 20;

    private final RecordedPacket[] packets;
    private final ByteBuffer bytes = ByteBuffer.allocateDirect(PcapWriter.SNAP_LENGTH);
    private final Frame frame = new Frame(new UnsafeBuffer(bytes));

    private RecordedFlows(List<List<RecordedPacket>> flows) {
        packets = flows.stream().flatMap(List::stream).toArray(RecordedPacket[]::new);
    }

    /** In a shuffled order, which is always the same. */
    static RecordedFlows read(Path captures, Model model) throws IOException {
        List<List<RecordedPacket>> flows = new ArrayList<>();
        for (List<RecordedPacket> capture : RecordedCaptures.read(captures)) {
            capture.stream()
                    .collect(Collectors.groupingBy(packet -> packet.endpoints, LinkedHashMap::new, Collectors.toList()))
                    .values()
                    .stream()
                    .filter(flow -> flow.size() >= PACKETS_PER_FLOW)
                    .forEach(flow -> flows.add(flow.subList(0, PACKETS_PER_FLOW)));
        }
        int candidates = flows.size();
        for (Classifier classifier : model.classifiers()) {
            keepThoseLabelled(flows, model.only(classifier.name()));
        }
        if (flows.isEmpty()) {
            throw new IOException(
                    "the model labels no flow of " + captures + " by its first " + PACKETS_PER_FLOW + " packets");
        }
        System.err.println("Replaying " + flows.size() + " of " + candidates + " recorded flows");
        Collections.shuffle(flows, new Random(1));
        return new RecordedFlows(flows);
    }

    /**
     * A classifier that reads more packets than the flows have would wait for the deadline, and so do all its work after a
     * short run is over.
     */
    static Model decidingByLastPacket(Model model) {
        FlowRules rules = model.rules();
        FlowRules sooner = new FlowRules(
                rules.tcpIdle(),
                rules.otherIdle(),
                rules.activeTimeout(),
                rules.decisionDeadline(),
                PACKETS_PER_FLOW,
                rules.decoding());
        return new Model(model.labels(), sooner, model.knowsPartialFlows(), model.classifiers(), model.validation());
    }

    /** Whether the model reads more packets than a flow has, of which a handshake leaves the rest for data. */
    static boolean areTooShortFor(Model model) {
        PacketNeeds needs = model.needs();
        return Math.max(needs.headerPackets(), HANDSHAKE_PACKETS + needs.dataPackets()) > PACKETS_PER_FLOW;
    }

    /**
     * A packet of an endless series of flows, each under addresses of its own. It is valid until the next call.
     *
     * @param packet below {@link #PACKETS_PER_FLOW}
     */
    Frame frame(int flow, int packet, long timestampNs) {
        RecordedPacket recorded = packets[flow % (packets.length / PACKETS_PER_FLOW) * PACKETS_PER_FLOW + packet];
        recorded.copyTo(bytes.clear(), Hashing.hash(flow));
        return frame.set(LinkType.ETHERNET, timestampNs, 0, recorded.capturedLength(), recorded.wireLength);
    }

    private static void keepThoseLabelled(List<List<RecordedPacket>> flows, Model model) throws IOException {
        Trial trial = new Trial(List.copyOf(flows), model);
        PipelineSettings settings = PipelineSettings.defaults().withWorkers(0).withMemoryBytes(TRIAL_MEMORY_BYTES);
        try (Pipeline pipeline = Pipeline.classifying(model, settings, () -> trial)) {
            pipeline.run(trial);
        }
        flows.clear();
        flows.addAll(trial.labelled);
    }

    /** A lossless replay of one flow at a time, on one thread. Its clock stands still, so no deadline passes. */
    private static final class Trial implements PacketSource, VerdictSink {
        final List<List<RecordedPacket>> labelled = new ArrayList<>();

        private final List<List<RecordedPacket>> flows;
        private final RecordedFlows series;
        private final int unknown;
        private int next;
        private boolean gotLabel;

        Trial(List<List<RecordedPacket>> flows, Model model) {
            this.flows = flows;
            series = new RecordedFlows(flows);
            unknown = model.verdictLabels().indexOf(Model.UNKNOWN);
        }

        @Override
        public int poll(PacketHandler handler) {
            if (next == flows.size()) {
                return END;
            }
            gotLabel = false;
            for (int packet = 0; packet < PACKETS_PER_FLOW; packet++) {
                handler.onFrame(series.frame(next, packet, FlowTraffic.START_NS));
            }
            handler.onPause();
            if (gotLabel) {
                labelled.add(flows.get(next));
            }
            next++;
            return PACKETS_PER_FLOW;
        }

        @Override
        public void onVerdict(Flow flow) {
            gotLabel = flow.label() != unknown;
        }

        @Override
        public void close() {}
    }
}
