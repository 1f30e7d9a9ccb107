package io.flowtell.internal.encoder;

import static io.flowtell.internal.capture.Conversation.Side.CLIENT;
import static io.flowtell.internal.capture.Conversation.Side.SERVER;
import static io.flowtell.internal.capture.TcpFlags.RST;
import static io.flowtell.internal.capture.TcpFlags.SYN;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.flowtell.internal.capture.Conversation;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a flow is decided, and whom it takes for the client. */
class DecisionTest {
    @Test
    void whenItHasItsDataPackets() {
        assertDecided(Conversation.tcp().handshake().data(1, -2, 3, -4, 5), 6, 1, -2, 3);
    }

    @Test
    void whenItHasBothItsHeadersAndItsDataPackets() {
        List<Feature> features = List.of(new Feature(Field.TCP_SYN, 4, 0), new Feature(Field.SIZE, 0, 0));

        assertThat(Replay.of(
                                features,
                                Conversation.tcp().handshake().data(1, 2, 3, 4).packets())
                        .verdict()
                        .packets())
                .isEqualTo(5);
        assertThat(Replay.of(
                                List.of(new Feature(Field.PROTO, 0, 0)),
                                Conversation.tcp().data(1, 2).packets())
                        .verdict()
                        .packets())
                .isOne();
    }

    @Test
    void atItsEnd() {
        assertDecided(Conversation.udp().data(7), 1, 7, 0, 0);
        assertDecided(Conversation.tcp().flags(CLIENT, SYN), 1, 0, 0, 0);
        assertDecided(Conversation.tcp().handshake().data(1).close().data(2), 6, 1, 0, 0);
        assertDecided(Conversation.tcp().handshake().data(1).flags(SERVER, RST).data(2), 5, 1, 0, 0);
    }

    @Test
    void twoSecondsAfterItsFirstPacket() {
        assertDecided(
                Conversation.udp()
                        .data(1)
                        .after(ofSeconds(2))
                        .data(2)
                        .after(ofNanos(1))
                        .data(3),
                2,
                1,
                2,
                0);
    }

    @Test
    void atItsTwentiethPacket() {
        Conversation conversation = Conversation.udp();
        for (int i = 0; i < 19; i++) {
            conversation.flags(CLIENT, 0);
        }

        assertDecided(conversation.data(1, 2), 20, 1, 0, 0);
    }

    @Test
    void theHandshakeNamesTheClientWhateverThePorts() {
        Supplier<Conversation> opened =
                () -> Conversation.tcp("192.0.2.9:20", "192.0.2.2:50000").handshake();

        assertThat(Stream.of(
                        opened.get(),
                        opened.get().lose(3),
                        opened.get().lose(2),
                        opened.get().lose(1).reorder()))
                .map(conversation -> Replay.of(conversation.data(-5)).verdict())
                .extracting(Replay.Verdict::client, Replay.Verdict::partial, Replay.Verdict::features)
                .containsOnly(tuple("192.0.2.9:20", false, List.of(-5, 0, 0)));
    }

    @ParameterizedTest
    @CsvSource({
        "tcp, 40000, 443, true",
        "tcp, 443, 40000, false",
        "tcp, 443, 2000, false",
        "tcp, 8080, 40000, false",
        "tcp, 8080, 9090, true",
        "udp, 40000, 53, true",
        "udp, 53, 40000, false",
        "udp, 123, 123, true",
        "udp, 5004, 40000, true"
    })
    void withoutAHandshakeThePortsOrElseTheFirstSenderDo(String protocol, int from, int to, boolean senderIsClient) {
        String sender = "192.0.2.9:" + from;
        String receiver = "192.0.2.2:" + to;
        boolean tcp = protocol.equals("tcp");

        Replay.Verdict verdict = Replay.of(
                        (tcp ? Conversation.tcp(sender, receiver) : Conversation.udp(sender, receiver)).data(5))
                .verdict();

        assertThat(verdict.client()).isEqualTo(senderIsClient ? sender : receiver);
        assertThat(verdict.features()).startsWith(senderIsClient ? 5 : -5);
        assertThat(verdict.partial()).isEqualTo(tcp);
    }

    @Test
    void anEchoReplyComesFromTheServer() {
        assertDecided(Conversation.ping("192.0.2.1", "192.0.2.2").data(-56, 56), 2, -56, 56, 0);
        assertDecided(Conversation.ping("2001:db8::1", "2001:db8::2").data(-56, 56), 2, -56, 56, 0);
    }

    private static void assertDecided(Conversation conversation, int packets, Integer... sizes) {
        Replay replay = Replay.of(conversation);

        assertThat(replay.verdict().packets()).isEqualTo(packets);
        assertThat(replay.verdict().features()).containsExactly(sizes);
        assertThat(replay.recordPackets())
                .containsExactly((long) conversation.packets().size());
    }
}
