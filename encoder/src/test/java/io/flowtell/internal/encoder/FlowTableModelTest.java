package io.flowtell.internal.encoder;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Traffic;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class FlowTableModelTest {
    @Property(seed = "1", tries = 60)
    void agreesWithTheReferenceWhateverTheWorkersBatchesSeedAndPauses(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 8) int workers,
            @ForAll @IntRange(min = 1, max = 300) int batchSize,
            @ForAll @IntRange(min = 1, max = 20) int sizes,
            @ForAll @IntRange(min = 1, max = 20) int decisionPackets,
            @ForAll @IntRange(min = 1, max = 3000) int packetsPerPause) {
        FlowRules rules = new FlowRules(
                ofSeconds(300), ofSeconds(60), ofSeconds(120), ofSeconds(2), decisionPackets, DecodeRules.DEFAULT);
        List<TestPacket> packets = Traffic.random(seed, 400);
        ReferenceFlows expected = new ReferenceFlows(packets, rules, sizes);

        try (Replay replay =
                new Replay(new Replay.Settings(Field.SIZE.features(sizes), rules, workers, batchSize, seed, 4 << 20))) {
            for (int start = 0; start < packets.size(); start += packetsPerPause) {
                replay.play(packets.subList(start, Math.min(start + packetsPerPause, packets.size())));
                replay.dispatcher.onPause();
            }
            replay.dispatcher.finish();

            assertThat(sorted(replay.verdicts)).containsExactlyElementsOf(sorted(expected.verdicts));
            assertThat(sorted(replay.records)).containsExactlyElementsOf(sorted(expected.records));
        }
    }

    private static List<String> sorted(List<?> items) {
        return items.stream().map(Object::toString).sorted().toList();
    }
}
