package io.flowtell.internal.encoder;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Traffic;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FullTableTest {
    private static final int CONVERSATIONS = 10_000;
    private static final List<TestPacket> PACKETS = Traffic.random(1, CONVERSATIONS);

    @ParameterizedTest
    @CsvSource({"1, 1", "1, 256", "3, 7"})
    void losesNoVerdictAndNoPacket(int workers, int batchSize) {
        List<Feature> features = Field.SIZE.features(10);
        long leastBytes = TableLayout.leastBytes(PacketNeeds.of(features), FlowRules.DEFAULT);

        Replay replay =
                Replay.of(new Replay.Settings(features, FlowRules.DEFAULT, workers, batchSize, 1, leastBytes), PACKETS);

        assertThat(replay.count(FlowCounter.EVICTED)).isPositive();
        replay.assertEveryFlowAndPacketCounted(CONVERSATIONS, PACKETS.size());
    }

    @Test
    void decidesWaitingFlowsEarlyWithoutEndingThem() {
        // So many headers make a waiting flow twenty times the size of a decided one.
        List<Feature> features = Field.TCP_SYN.features(20);

        Replay tight = Replay.of(new Replay.Settings(features, FlowRules.DEFAULT, 1, 16, 1, 12 << 20), PACKETS);
        Replay roomy = Replay.of(Replay.Settings.of(Replay.THREE_SIZES), PACKETS);

        assertThat(tight.count(FlowCounter.DECIDED_EARLY)).isPositive();
        assertThat(tight.count(FlowCounter.EVICTED)).isZero();
        assertThat(tight.recordPackets().stream().sorted().toList())
                .isEqualTo(roomy.recordPackets().stream().sorted().toList());
        tight.assertEveryFlowAndPacketCounted(CONVERSATIONS, PACKETS.size());
    }

    @Test
    void keepsABusyFlowWhileOthersAreEvicted() {
        Conversation busy = Conversation.udp("203.0.113.1:40000", "203.0.113.2:53");
        IntStream.range(0, 10_000).forEach(i -> busy.data(10));
        List<TestPacket> packets = Stream.concat(PACKETS.stream(), busy.packets().stream())
                .sorted(Comparator.comparingLong(TestPacket::timestampNs))
                .toList();
        long leastBytes = TableLayout.leastBytes(PacketNeeds.of(Replay.THREE_SIZES), FlowRules.DEFAULT);

        Replay replay =
                Replay.of(new Replay.Settings(Replay.THREE_SIZES, FlowRules.DEFAULT, 1, 16, 1, leastBytes), packets);

        assertThat(replay.count(FlowCounter.EVICTED)).isPositive();
        assertThat(replay.verdicts)
                .filteredOn(verdict -> verdict.client().startsWith("203."))
                .hasSize(1);
    }
}
