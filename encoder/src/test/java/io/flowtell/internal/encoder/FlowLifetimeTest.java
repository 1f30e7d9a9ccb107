package io.flowtell.internal.encoder;

import static io.flowtell.internal.capture.Conversation.START_NS;
import static io.flowtell.internal.capture.Conversation.Side.CLIENT;
import static io.flowtell.internal.capture.Conversation.Side.SERVER;
import static io.flowtell.internal.capture.TcpFlags.ACK;
import static io.flowtell.internal.capture.TcpFlags.FIN;
import static io.flowtell.internal.capture.TcpFlags.RST;
import static io.flowtell.internal.capture.TcpFlags.SYN;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.TestPacket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where one flow ends and the next begins. */
class FlowLifetimeTest {
    @ParameterizedTest
    @CsvSource({"0, 1", "1, 2"})
    void silenceEndsAFlowOnceItExceedsTheTimeout(long extraNs, int flows) {
        Duration minute = ofSeconds(60).plusNanos(extraNs);

        assertThat(Replay.of(Conversation.tcp()
                                .handshake()
                                .after(ofMinutes(5).plusNanos(extraNs))
                                .data(1))
                        .verdicts)
                .hasSize(flows);
        assertThat(Replay.of(Conversation.udp().data(1).after(minute).data(2)).verdicts)
                .hasSize(flows);
        assertThat(Replay.of(Conversation.ping("192.0.2.1", "192.0.2.2")
                                .data(8)
                                .after(minute)
                                .data(8))
                        .verdicts)
                .hasSize(flows);
        assertThat(Replay.of(Conversation.tcp()
                                .handshake()
                                .close()
                                .after(minute)
                                .repeat(1))
                        .verdicts)
                .hasSize(flows);
        assertThat(Replay.of(Conversation.tcp()
                                .handshake()
                                .flags(SERVER, RST)
                                .after(minute)
                                .data(1))
                        .verdicts)
                .hasSize(flows);
    }

    @Test
    void aFinOneWayLeavesTheFlowOpenForTheAnswer() {
        Replay replay = Replay.of(Conversation.tcp()
                .handshake()
                .data(10)
                .flags(CLIENT, FIN | ACK)
                .data(-20)
                .after(ofSeconds(200))
                .data(-30));

        assertThat(replay.verdict().features()).containsExactly(10, -20, 0);
        assertThat(replay.recordPackets()).containsExactly(7L);
    }

    @Test
    void aNewHandshakeOnTheSamePortsIsANewFlow() {
        Replay replay = Replay.of(Conversation.tcp()
                .data(1)
                .handshake()
                .data(2)
                .close()
                .handshake()
                .flags(SERVER, RST)
                .handshake()
                .data(3)
                .handshake());

        assertThat(replay.recordPackets()).containsExactly(1L, 7L, 4L, 4L, 3L);
        assertThat(replay.verdicts)
                .map(verdict -> verdict.features().getFirst())
                .containsExactly(1, 2, 0, 3, 0);
    }

    @Test
    void aRepeatedHandshakeIsTheSameFlow() {
        assertThat(Replay.of(Conversation.tcp().handshake().data(1).repeat(4).repeat(4))
                        .recordPackets())
                .containsExactly(6L);
        assertThat(Replay.of(Conversation.tcp()
                                .flags(CLIENT, SYN)
                                .flags(SERVER, RST | ACK)
                                .repeat(2)
                                .repeat(2))
                        .recordPackets())
                .containsExactly(4L);
    }

    @Test
    void aSimultaneousOpenIsOneFlow() {
        assertThat(Replay.of(Conversation.tcp()
                                .flags(CLIENT, SYN)
                                .flags(SERVER, SYN)
                                .data(1))
                        .recordPackets())
                .containsExactly(3L);
    }

    @Test
    void aRecordCountsEachDirectionsWholeIpPackets() {
        Replay replay =
                Replay.of(Conversation.udp("192.0.2.9:40000", "192.0.2.2:53").data(10, -100, -200, 20, -300));

        assertThat(replay.records)
                .containsExactly(new Replay.Counters(
                        replay.verdict(), false, START_NS, 4_000_000, List.of(2L, 3L), List.of(86L, 684L)));
    }

    @Test
    void theActiveTimeoutCutsRecordsThatKeepTheVerdictAndTheClient() {
        Conversation conversation =
                Conversation.udp("192.0.2.9:5000", "192.0.2.2:6000").data(10);
        for (int minute = 1; minute <= 60; minute++) {
            conversation.after(ofMinutes(1)).data(-20);
        }

        Replay replay = Replay.of(conversation);

        assertThat(replay.records).map(Replay.Counters::verdict).containsOnly(replay.verdict());
        assertThat(replay.records)
                .extracting(
                        Replay.Counters::continued,
                        counters -> ofNanos(counters.startNs() - START_NS),
                        Replay.Counters::packets)
                .containsExactly(
                        tuple(false, ofMinutes(0), List.of(1L, 29L)),
                        tuple(true, ofMinutes(30), List.of(0L, 30L)),
                        tuple(true, ofMinutes(60), List.of(0L, 1L)));
    }

    @Test
    void aStrayOldPacketEndsNoFlow() {
        List<TestPacket> packets =
                new ArrayList<>(Conversation.tcp().handshake().data(1, -2, 3).packets());
        packets.addAll(4, Conversation.udp().at(0).data(9).packets());

        Replay replay = Replay.of(Replay.THREE_SIZES, packets);

        assertThat(replay.verdicts)
                .map(Replay.Verdict::features)
                .containsExactlyInAnyOrder(List.of(1, -2, 3), List.of(9, 0, 0));
    }

    @Test
    void noFlowContinuesAcrossARestart() {
        try (Replay replay = new Replay(Replay.Settings.of(Replay.THREE_SIZES))) {
            replay.play(Conversation.udp().data(1, 2).packets());
            replay.dispatcher.onRestart();
            replay.play(Conversation.udp().data(3).packets());
            replay.dispatcher.finish();

            assertThat(replay.verdicts)
                    .map(Replay.Verdict::features)
                    .containsExactly(List.of(1, 2, 0), List.of(3, 0, 0));
        }
    }

    @Test
    void otherTrafficsTimeDecidesAndEndsASilentFlow() {
        try (Replay replay = new Replay(Replay.Settings.of(Replay.THREE_SIZES))) {
            replay.play(Conversation.udp().data(1).packets());
            replay.dispatcher.onPause();
            assertThat(replay.verdicts).isEmpty();

            replay.play(Conversation.tcp()
                    .at(START_NS + ofSeconds(3).toNanos())
                    .data(2)
                    .packets());
            replay.dispatcher.onPause();
            assertThat(replay.verdict().features()).containsExactly(1, 0, 0);
            assertThat(replay.records).isEmpty();

            replay.play(Conversation.tcp()
                    .at(START_NS + ofSeconds(75).toNanos())
                    .data(3)
                    .packets());
            replay.dispatcher.onPause();
            assertThat(replay.recordPackets()).containsExactly(1L);
        }
    }

    /** Every capture that starts afresh moves the clock on by up to a day, so a folder of 107,000 wraps it round. */
    @Test
    void sweepsGoOnWhenTheClockWrapsRound() {
        AtomicInteger passes = new AtomicInteger();
        Slab empty = new Slab(0, Flow.BYTES, 0, Slab.PAGE_CELLS);
        Sweep sweep = new Sweep(
                100,
                _ -> {
                    passes.incrementAndGet();
                    return empty;
                },
                (_, _) -> {});
        sweep.cover(new Shard[1], 0);
        long nowNs = 0;
        for (int step = 0; step < 20; step++, nowNs += Long.MAX_VALUE / 7 - 1000) {
            sweep.complete(nowNs);
        }

        assertThat(passes).hasValue(20);
    }
}
