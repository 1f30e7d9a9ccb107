package io.flowtell.internal.encoder;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.ringbuffer.BlockRing;
import io.flowtell.internal.ringbuffer.Dispatcher;
import io.flowtell.internal.ringbuffer.FlowHash;
import io.flowtell.internal.ringbuffer.Losses;
import io.flowtell.internal.ringbuffer.MemoryBudget;
import io.flowtell.internal.ringbuffer.Router;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.agrona.UnsafeApi;

/** Runs packets through rings and flow tables on the test's own thread, and keeps what comes out. */
final class Replay implements FlowListener, AutoCloseable {
    static final List<Feature> THREE_SIZES = Field.SIZE.features(3);

    record Settings(
            List<Feature> features, FlowRules rules, int workers, int batchSize, long hashSeed, long tableBytes) {
        static Settings of(List<Feature> features) {
            return new Settings(features, FlowRules.DEFAULT, 1, 16, 1, 4 << 20);
        }
    }

    record Verdict(
            long startNs,
            String client,
            String server,
            int protocol,
            boolean partial,
            int packets,
            List<Integer> features) {}

    /** One record of a flow's counters, the client's first, with the verdict that its label stands for. */
    record Counters(
            Verdict verdict, boolean continued, long startNs, long durationNs, List<Long> packets, List<Long> bytes) {}

    final List<Verdict> verdicts = new ArrayList<>();
    final List<Counters> records = new ArrayList<>();
    final Dispatcher dispatcher;
    final TableMemory memory;
    final List<FlowTable> tables = new ArrayList<>();

    private final MemoryBudget budget = new MemoryBudget(8 << 20);
    final MemoryBudget tableBudget;
    private final List<BlockRing> rings = new ArrayList<>();

    private final FeatureEncoder encoder;
    private final float[][] columns;

    Replay(Settings settings) {
        PacketNeeds needs = PacketNeeds.of(settings.features());
        encoder = new FeatureEncoder(settings.features());
        columns = new float[settings.features().size()][settings.batchSize()];
        tableBudget = new MemoryBudget(settings.tableBytes());
        soil(budget);
        soil(tableBudget);
        memory = new TableMemory(tableBudget, needs, settings.rules());
        for (int worker = 0; worker < settings.workers(); worker++) {
            rings.add(new BlockRing(budget, 1, needs.readsHeaders()));
            FlowBatch batch = new FlowBatch(budget, settings.batchSize(), needs, settings.rules());
            tables.add(new FlowTable(memory, batch, this, Losses.NONE));
            tables.getLast().own(worker, settings.workers());
        }
        dispatcher = new Dispatcher(
                Router.waiting(rings, this::work),
                DecodeRules.DEFAULT,
                new FlowHash(settings.hashSeed()),
                needs.readsHeaders());
        dispatcher.describeTransport(needs.readsTransport());
    }

    static Replay of(Conversation conversation) {
        return of(THREE_SIZES, conversation.packets());
    }

    static Replay of(List<Feature> features, List<TestPacket> packets) {
        return of(Settings.of(features), packets);
    }

    static Replay of(Settings settings, List<TestPacket> packets) {
        try (Replay replay = new Replay(settings)) {
            replay.play(packets);
            replay.dispatcher.finish();
            return replay;
        }
    }

    void play(List<TestPacket> packets) {
        packets.forEach(packet -> dispatcher.onFrame(packet.frame()));
    }

    /** Fails the test unless there is exactly one. */
    Verdict verdict() {
        assertThat(verdicts).hasSize(1);
        return verdicts.getFirst();
    }

    /** The packets of each record, in order of their start. */
    List<Long> recordPackets() {
        return records.stream()
                .sorted(Comparator.comparingLong(Counters::startNs))
                .map(counters -> counters.packets().get(0) + counters.packets().get(1))
                .toList();
    }

    long count(FlowCounter counter) {
        return tables.stream().mapToLong(table -> table.count(counter)).sum();
    }

    void assertEveryFlowAndPacketCounted(int conversations, int packets) {
        assertThat(verdicts.stream().map(Verdict::client).distinct().count()).isEqualTo(conversations);
        assertThat((long) verdicts.size()).isEqualTo(count(FlowCounter.FLOWS)).isEqualTo(count(FlowCounter.VERDICTS));
        assertThat(records.size()).isEqualTo(verdicts.size());
        assertThat(records.stream()
                        .map(Counters::verdict)
                        .collect(Collectors.toSet())
                        .equals(Set.copyOf(verdicts)))
                .isTrue();
        assertThat(recordPackets().stream().mapToLong(Long::longValue).sum())
                .isEqualTo(packets)
                .isEqualTo(count(FlowCounter.FLOW_PACKETS));
    }

    @Override
    public void onBatch(FlowBatch batch) {
        encoder.encode(batch, columns);
        for (int row = 0; row < batch.size(); row++) {
            List<Integer> features = new ArrayList<>();
            for (float[] column : columns) {
                features.add((int) column[row]);
            }
            Flow flow = batch.flow(row);
            flow.decide(verdicts.size() & 0xFFFF, 1, verdicts.size() >> 16);
            verdicts.add(new Verdict(
                    flow.firstTimestampNs(),
                    endpoint(flow, flow.client()),
                    endpoint(flow, flow.server()),
                    flow.protocol(),
                    flow.isPartial(),
                    flow.packetsAtDecision(),
                    features));
        }
    }

    @Override
    public void onRecord(Flow flow) {
        records.add(new Counters(
                verdicts.get(flow.classifier() << 16 | flow.label()),
                flow.isContinued(),
                flow.firstTimestampNs(),
                flow.durationNs(),
                List.of(flow.packets(flow.client()), flow.packets(flow.server())),
                List.of(flow.bytes(flow.client()), flow.bytes(flow.server()))));
    }

    @Override
    public void close() {
        budget.close();
        tableBudget.close();
    }

    private void work() {
        for (int worker = 0; worker < rings.size(); worker++) {
            rings.get(worker).poll(tables.get(worker));
        }
    }

    /** Fresh pages are zero, which would hide a read of memory that was never written. */
    private static void soil(MemoryBudget memory) {
        UnsafeApi.setMemory(memory.allocate(0), memory.remaining(), (byte) -1);
    }

    private static String endpoint(Flow flow, int side) {
        return Headers.endpoint(flow.isIpv6(), flow.addressHigh(side), flow.addressLow(side), flow.port(side));
    }
}
