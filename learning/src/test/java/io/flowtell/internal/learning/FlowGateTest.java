package io.flowtell.internal.learning;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.encoder.FlowRules;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FlowGateTest {
    private static final int PACKETS = FlowRules.DEFAULT.decisionPackets();

    private final FlowGate gate = new FlowGate(FlowRules.DEFAULT);

    @Test
    void takesTheFirstPacketsOfAFlowThatBeganWhileItWasOpen() {
        List<TestPacket> packets =
                Conversation.tcp().handshake().data(sizes(30)).packets();

        assertThat(taken(packets.subList(0, 1), true)).isEqualTo(1);
        assertThat(taken(packets.subList(1, packets.size()), false)).isEqualTo(PACKETS - 1);
        assertThat(gate.taken()).isEqualTo(1);
    }

    @Test
    void takesNothingFromTheMiddleOfAFlow() {
        for (Conversation flow : List.of(Conversation.tcp().handshake(), udp(1))) {
            List<TestPacket> packets = flow.data(5)
                    .after(Duration.ofSeconds(50))
                    .data(6)
                    .after(Duration.ofSeconds(50))
                    .data(7)
                    .packets();

            assertThat(taken(packets.subList(0, 1), false)).isZero();
            assertThat(taken(packets.subList(1, packets.size()), true)).isZero();
        }
    }

    @Test
    void aUdpFlowBeginsAgainAfterItsSilenceOrARestart() {
        List<TestPacket> packets = udp(1).data(5)
                .after(Duration.ofSeconds(10))
                .data(5)
                .after(Duration.ofSeconds(70))
                .data(5)
                .packets();

        assertThat(taken(packets, true)).isEqualTo(2);
        gate.restart();
        assertThat(taken(packets.subList(2, 3), true)).isEqualTo(1);
        assertThat(gate.taken()).isEqualTo(3);
    }

    @Test
    void takesDnsAnswersOnlyWhileItIsOpen() {
        assertThat(taken(Conversation.udp().data(30, -60).packets(), true)).isEqualTo(1);
        assertThat(taken(Conversation.udp().data(30, -60).packets(), false)).isZero();
        assertThat(gate.taken()).isZero();
    }

    /** So many flows share slots. */
    @Test
    void amongManyOpenFlowsEachIsTakenWholeOrNotAtAll() {
        int flows = 60_000;
        List<List<TestPacket>> all = IntStream.range(0, flows)
                .mapToObj(flow -> udp(flow).data(5, -5, 5).packets())
                .toList();
        Random random = new Random(1);
        int[] taken = new int[flows];
        for (int packet = 0; packet < 3; packet++) {
            for (int flow = 0; flow < flows; flow++) {
                taken[flow] += taken(all.get(flow).subList(packet, packet + 1), random.nextBoolean());
            }
        }

        assertThat(Arrays.stream(taken).distinct()).containsExactlyInAnyOrder(0, 3);
        assertThat(Arrays.stream(taken).filter(packets -> packets == 3).count())
                .isEqualTo(gate.taken())
                .isGreaterThan(flows * 2 / 5);
    }

    private int taken(List<TestPacket> packets, boolean open) {
        return (int) packets.stream()
                .filter(packet -> gate.takes(packet.decode(), packet.timestampNs() - Conversation.START_NS, open))
                .count();
    }

    private static Conversation udp(int flow) {
        return Conversation.udp("192.0.2.1:" + (1024 + flow), "192.0.2.2:443");
    }

    private static int[] sizes(int count) {
        return IntStream.rangeClosed(1, count).toArray();
    }
}
