package io.flowtell.internal.pipeline;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Traffic;
import io.flowtell.internal.encoder.FlowCounter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.ObjectMapper;

class TotalsTest {
    @Test
    void labelsAreTotalledOverWorkersWithALongFlowCountedOnce() throws IOException {
        Conversation longFlow = Conversation.udp().data(200);
        for (int minute = 0; minute < 40; minute++) {
            longFlow.after(ofMinutes(1)).data(-72);
        }
        Stream<Conversation> shortFlows = IntStream.range(0, 20)
                .mapToObj(i -> Conversation.udp("192.0.2.7:" + (5000 + i), "192.0.2.2:53")
                        .data(12, -32));
        LabelTotals totals = new LabelTotals(new VerdictNames(Runs.MODEL));

        Runs.replay(
                Runs.MODEL,
                Runs.SMALL.withWorkers(3),
                totals::newSink,
                Traffic.interleave(
                        Stream.concat(shortFlows, Stream.of(longFlow)).toArray(Conversation[]::new)));

        assertThat(totals.totals())
                .containsExactly(
                        new LabelTotals.Total("large", 1, 41, 4228), new LabelTotals.Total("small", 20, 40, 2000));
    }

    @Test
    void statisticsAreWrittenAsJson() throws IOException {
        List<TestPacket> packets =
                new ArrayList<>(Conversation.udp().data(1, -2).packets());
        packets.add(packets.getFirst().snap(20));
        Statistics statistics = Runs.replay(Runs.MODEL, Runs.SMALL, () -> new VerdictSink() {}, packets);
        ObjectMapper json = new ObjectMapper();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        try (JsonGenerator generator = json.createGenerator(bytes)) {
            statistics.writeJson(generator);
        }

        assertThat(json.readTree(bytes.toByteArray())).isEqualTo(json.readTree("""
                {"packets": 3, "flows": 1, "verdicts": 1, "flow_packets": 2, "evicted": 0, "decided_early": 0, "damaged": 0, "short_windows": 0,
                 "skipped": {"cut_headers": 1}, "dropped": {}, "classifiers": {"sizes": 1}, "switches": 0, "missed": {}}"""));
        assertThat(statistics.warnings()).singleElement().asString().startsWith("skipped 1 of 3 packets (cut_headers)");
    }

    @ParameterizedTest
    @CsvSource({"0", "2"})
    void inAFullTableEveryPacketIsAccountedFor(int workers) throws IOException {
        List<TestPacket> packets = new ArrayList<>(Traffic.random(1, 15_000));
        packets.add(100, packets.get(100).patch(12, "0806"));
        PipelineSettings settings = Runs.SMALL.withWorkers(workers);
        LabelTotals totals = new LabelTotals(new VerdictNames(Runs.MODEL));

        Statistics statistics = Runs.replay(Runs.MODEL, settings.withMemoryBytes(2 << 20), totals::newSink, packets);

        assertThat(statistics.warnings()).singleElement().asString().startsWith("the flow table was full");
        assertThat(statistics.packets()).isEqualTo(packets.size());
        assertThat(statistics.skippedPackets()).isOne();
        assertThat(totals.totals().stream()
                        .mapToLong(LabelTotals.Total::packets)
                        .sum())
                .isEqualTo(statistics.count(FlowCounter.FLOW_PACKETS))
                .isEqualTo(packets.size() - 1);
        assertThat(totals.totals().stream().mapToLong(LabelTotals.Total::flows).sum())
                .isEqualTo(statistics.count(FlowCounter.FLOWS))
                .isEqualTo(statistics.count(FlowCounter.VERDICTS));
    }
}
