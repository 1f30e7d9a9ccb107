package io.flowtell.internal.encoder;

import static io.flowtell.internal.encoder.Statistic.FLOW_IAT_MAX;
import static io.flowtell.internal.encoder.Statistic.RX_PACKETS;
import static io.flowtell.internal.encoder.Statistic.TX_PACKETS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.TestPacket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class RecordVerdictTest {
    private static final List<Feature> FEATURES = Statistic.features(List.of(TX_PACKETS, RX_PACKETS, FLOW_IAT_MAX));

    @Test
    void closedFlowTakesItsStrayPacketsBeforeItsVerdict() {
        Conversation talk = Conversation.tcp()
                .handshake()
                .data(10, -20)
                .close()
                .after(Duration.ofSeconds(3))
                .repeat(1);
        assertThat(Replay.of(FEATURES, talk.packets()).verdict().features()).containsExactly(6, 3, 3_000_000);
    }

    @Test
    void eachRecordHasItsOwnVerdict() {
        Conversation talk =
                Conversation.tcp().handshake().after(Duration.ofSeconds(121)).data(-10, -20, 5, -5);
        Replay replay =
                Replay.of(new Replay.Settings(FEATURES, FlowRules.FOR_RECORDS, 1, 16, 1, 4 << 20), talk.packets());
        assertThat(replay.records)
                .map(record -> record.verdict().features())
                .containsExactly(List.of(2, 1, 1000), List.of(1, 3, 1000));
        assertThat(replay.records).map(Replay.Counters::continued).containsExactly(false, true);
    }

    @Test
    void firstPacketsCanBeReadBesideStatistics() {
        List<Feature> both = new ArrayList<>(Replay.THREE_SIZES);
        both.addAll(FEATURES);
        Conversation talk = Conversation.udp().data(1, -2, 3, -4, 5);
        assertThat(Replay.of(both, talk.packets()).verdict().features()).containsExactly(1, -2, 3, 3, 2, 1000);
    }

    @Test
    void smallestTableEvictsAndDecidesNothingEarly() {
        long least = TableLayout.leastBytes(PacketNeeds.of(FEATURES), FlowRules.DEFAULT);
        List<TestPacket> packets = new ArrayList<>();
        for (int port = 2000; port < 7000; port++) {
            packets.addAll(Conversation.udp("192.0.2.1:" + port, "192.0.2.2:53")
                    .data(1, -1)
                    .packets());
        }
        Replay replay = Replay.of(new Replay.Settings(FEATURES, FlowRules.DEFAULT, 2, 16, 1, least), packets);
        replay.assertEveryFlowAndPacketCounted(5000, 10_000);
        assertThat(replay.count(FlowCounter.EVICTED)).isPositive();
        assertThat(replay.count(FlowCounter.DECIDED_EARLY)).isZero();
    }

    @Test
    void needsFollowTheStatistics() {
        assertThat(PacketNeeds.of(Statistic.features(Statistic.NETFLOW_SET_3)).isMetByFlowRecords())
                .isTrue();
        assertThat(PacketNeeds.of(FEATURES).isMetByFlowRecords()).isFalse();
        assertThat(PacketNeeds.of(Replay.THREE_SIZES).isMetByFlowRecords()).isFalse();
        assertThat(PacketNeeds.of(Replay.THREE_SIZES).decidesAtEnd()).isFalse();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> PacketNeeds.of(List.of(Feature.ofStatistic("colour"))))
                .withMessageContaining("'colour'");
    }

    @Test
    void idsComeFromTheColumnNames() {
        assertThat(Statistic.CIC).hasSize(79);
        for (Statistic statistic : Statistic.values()) {
            assertThat(Statistic.named(
                            statistic.column().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_")))
                    .isSameAs(statistic);
        }
    }
}
