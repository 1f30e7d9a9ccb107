package io.flowtell.internal.encoder;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.capture.IpProtocol;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PairingTest {
    private static final long MILLI = 1_000_000;
    private static final List<Feature> FEATURES =
            Statistic.features(List.of(Statistic.SRC_PORT, Statistic.RATIO_BYTES));

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "a role beats the ports, 17, 53, 40000, 0, 0, CLIENT",
        "a well-known port beats the start, 17, 2000, 53, 5, 0, UNKNOWN",
        "so does an ephemeral one in TCP, 6, 40000, 8080, 5, 16, UNKNOWN",
        "but not in UDP, 17, 5000, 40000, -5, 0, UNKNOWN",
        "a handshake beats the ports, 6, 20, 40000, -5, 18, UNKNOWN",
        "equal starts leave the higher port, 6, 9000, 8080, 0, 18, UNKNOWN"
    })
    void findsTheClientWhicheverDirectionComesFirst(
            String rule,
            int protocol,
            int clientPort,
            int serverPort,
            int clientLateMs,
            int flags,
            FlowRecord.Role role) {
        FlowRecord client = record(clientPort, serverPort);
        FlowRecord server = record(serverPort, clientPort);
        client.protocol = server.protocol = protocol;
        client.tcpFlags = server.tcpFlags = flags;
        client.startNs += clientLateMs * MILLI;
        client.role = role;
        client.bytes *= 3;
        for (Replay replay : List.of(replay(client, server), replay(server, client))) {
            assertThat(replay.verdict().features()).as(rule).containsExactly(clientPort, 3);
            assertThat(replay.verdict().partial()).isFalse();
        }
    }

    @Test
    void aLonePacketTakesNoTimeWhateverItsRecordSays() {
        FlowRecord query = record(40_000, 53);
        FlowRecord answer = record(53, 40_000);
        query.durationNs = answer.durationNs = 2000 * MILLI;
        answer.packets = 2;
        List<Feature> times = Statistic.features(
                List.of(Statistic.TX_DURATION, Statistic.TX_PPS, Statistic.RX_DURATION, Statistic.FLOW_DURATION));

        assertThat(replay(times, query, answer).verdict().features()).containsExactly(0, 0, 2, 2_000_000);
    }

    @Test
    void keepsCountersAndDurationsOf64Bits() {
        FlowRecord big = record(40_000, 53);
        big.packets = 5L << 32;
        big.bytes = 7L << 40;
        big.durationNs = 3_600_000_000_123L;
        Replay replay = replay(big, record(53, 40_000));
        Replay.Counters counters = replay.records.getFirst();
        assertThat(counters.packets()).containsExactly(big.packets, 1L);
        assertThat(counters.bytes()).containsExactly(big.bytes, 100L);
        assertThat(counters.durationNs()).isEqualTo(big.durationNs);
        assertThat(replay.dispatcher.counts().read())
                .isEqualTo(big.packets + 1)
                .isEqualTo(replay.count(FlowCounter.FLOW_PACKETS));
    }

    @Test
    void aRepeatedDirectionAnotherExporterOrALongWaitPairsNothing() {
        FlowRecord query = record(40_000, 53);
        FlowRecord answer = record(53, 40_000);
        assertThat(replay(query, query, answer, answer).records)
                .map(Replay.Counters::packets)
                .containsExactly(List.of(1L, 0L), List.of(1L, 1L), List.of(0L, 1L));
        answer.exporter = 1;
        assertThat(replay(query, answer).recordPackets()).containsExactly(1L, 1L);
        answer.exporter = 0;
        answer.arrivalNs += 60_001 * MILLI;
        assertThat(replay(query, answer).recordPackets()).containsExactly(1L, 1L);
    }

    /** Each host's address is its port. */
    private static FlowRecord record(int sourcePort, int destinationPort) {
        FlowRecord record = new FlowRecord();
        record.arrivalNs = record.startNs = Conversation.START_NS;
        record.sourceLow = record.sourcePort = sourcePort;
        record.destinationLow = record.destinationPort = destinationPort;
        record.protocol = IpProtocol.UDP;
        record.packets = 1;
        record.bytes = 100;
        return record;
    }

    private static Replay replay(FlowRecord... records) {
        return replay(FEATURES, records);
    }

    private static Replay replay(List<Feature> features, FlowRecord... records) {
        try (Replay replay = new Replay(Replay.Settings.of(features))) {
            List.of(records).forEach(replay.dispatcher::onFlowRecord);
            replay.dispatcher.finish();
            return replay;
        }
    }
}
