package io.flowtell.internal.labels;

import static io.flowtell.internal.capture.Headers.endpoint;

import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.MemorySource;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.TsharkTuples;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowBatch;
import io.flowtell.internal.encoder.FlowListener;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.encoder.PacketNeeds;
import io.flowtell.internal.pipeline.Pipeline;
import io.flowtell.internal.pipeline.PipelineSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Replays packets through a pipeline and a {@link NameLabeller}. */
final class NameRun implements FlowListener {
    private static final NameRules SHIPPED = NameRules.shipped();

    /** By the flows' starts: "label EVIDENCE", or "none". */
    final List<String> labels = new ArrayList<>();

    final Map<String, Set<String>> helloNamesByTuple = new HashMap<>();
    final NameLabeller labeller;
    private final List<Map.Entry<Long, String>> byStart = new ArrayList<>();

    NameRun(List<TestPacket> packets) throws IOException {
        this(SHIPPED, packets);
    }

    NameRun(NameRules rules, List<TestPacket> packets) throws IOException {
        this(new NameLabeller(rules), packets);
    }

    /** Replays another capture through the same labeller. */
    NameRun then(TestPacket... packets) throws IOException {
        return new NameRun(labeller, List.of(packets));
    }

    private NameRun(NameLabeller labeller, List<TestPacket> packets) throws IOException {
        this.labeller = labeller;
        try (Pipeline pipeline = new Pipeline(
                new PipelineSettings(0, 32 << 20, 64, 1), FlowRules.DEFAULT, new PacketNeeds(0, 1), () -> this)) {
            pipeline.tap(labeller.tap());
            labeller.beginCapture(new CaptureInput(Path.of("memory"), true));
            pipeline.run(new MemorySource(packets));
        }
        byStart.stream().sorted(Map.Entry.comparingByKey()).forEach(entry -> labels.add(entry.getValue()));
    }

    @Override
    public void onBatch(FlowBatch batch) {
        IntStream.range(0, batch.size()).forEach(row -> batch.flow(row).decide(0, 1, 0));
    }

    @Override
    public void onRecord(Flow flow) {
        if (flow.isContinued() || flow.port(flow.server()) == DnsResponse.PORT) {
            return;
        }
        Label label = labeller.labelOf(flow);
        byStart.add(Map.entry(flow.firstTimestampNs(), label == null ? "none" : label.name() + " " + label.evidence()));
        for (Sighting sighting : labeller.sightingsOf(flow)) {
            if (sighting.evidence != Evidence.HTTP) {
                helloNamesByTuple
                        .computeIfAbsent(
                                TsharkTuples.tuple(flow.protocol(), end(flow, 0), end(flow, 1)), _ -> new HashSet<>())
                        .add(sighting.name);
            }
        }
    }

    private static String end(Flow flow, int side) {
        return endpoint(flow.isIpv6(), flow.addressHigh(side), flow.addressLow(side), flow.port(side));
    }
}
