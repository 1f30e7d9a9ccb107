package io.flowtell.internal.encoder;

import static io.flowtell.internal.capture.TestData.testdata;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.TestPacket;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Copies, retransmissions and offloads change no feature. */
class IdealWireTest {
    @Test
    void mirroredCopiesAreLeftOut() throws IOException {
        List<Feature> features = Stream.of(Field.SIZE, Field.TCP_SYN, Field.GAP)
                .flatMap(field -> field.features(5).stream())
                .toList();
        List<TestPacket> once = Captures.read(testdata("formats/ethernet.pcap"));
        List<TestPacket> twice =
                once.stream().flatMap(packet -> Stream.of(packet, packet)).toList();

        assertThat(byClient(features, twice)).isNotEmpty().isEqualTo(byClient(features, once));
    }

    @Test
    void aDatagramSentAgainLaterIsNoCopy() {
        assertThat(sizes(Conversation.udp()
                        .data(30)
                        .repeat(1)
                        .after(ofSeconds(1))
                        .repeat(1)))
                .containsExactly(30, 30);
    }

    @Test
    void datagramsSentAgainTogetherAreNoCopies() {
        assertThat(sizes(Conversation.udp()
                        .data(30, 40)
                        .after(ofSeconds(1))
                        .repeat(2)
                        .repeat(2)))
                .containsExactly(30, 40, 30, 40);
    }

    @Test
    void retransmissionsAreLeftOutHoweverLate() {
        assertThat(sizes(Conversation.tcp()
                        .handshake()
                        .data(100)
                        .after(ofSeconds(1))
                        .repeat(1)
                        .data(-200)))
                .containsExactly(100, -200);
        assertThat(sizes(Conversation.tcp()
                        .handshake()
                        .data(100, -200, 3, 4, 5, 6)
                        .repeat(6)
                        .repeat(6)
                        .data(7)))
                .containsExactly(100, -200, 3, 4, 5, 6, 7);
    }

    @Test
    void aSegmentThatFillsAGapCountsWhenItArrives() {
        assertThat(sizes(Conversation.tcp().handshake().data(100, 200).reorder().data(300)))
                .containsExactly(200, 100, 300);
    }

    @ParameterizedTest
    @CsvSource({"1460, 1460, 1460", "1000, 1460, 1000", "1460, 1000, 1000", "8960, 8960, 8960"})
    void aPayloadAboveTheMssCountsAsItsSegments(int clientMss, int serverMss, int segment) {
        Supplier<Conversation> opened = () -> Conversation.tcp().handshake(clientMss, serverMss);

        assertThat(sizes(opened.get().data(-2 * segment - 1, segment)))
                .containsExactly(-segment, -segment, -1, segment);
        assertThat(sizes(opened.get().withTcpTimestamps().data(2 * segment)))
                .containsExactly(segment - 12, segment - 12, 24);
    }

    @Test
    void withoutAHandshakeTheMssIsEthernets() {
        assertThat(sizes(Conversation.tcp().data(1500))).containsExactly(1460, 40);
        assertThat(sizes(Conversation.tcp("[2001:db8::1]:40000", "[2001:db8::2]:443")
                        .data(1500)))
                .containsExactly(1440, 60);
        assertThat(sizes(Conversation.udp().data(4000))).containsExactly(4000);
    }

    @Test
    void aRetransmittedSegmentOfAnOffloadedPacketIsLeftOut() {
        List<TestPacket> packets =
                new ArrayList<>(Conversation.tcp().handshake().data(3000).packets());
        packets.addAll(
                Conversation.tcp().handshake().data(1460, 1460, 80, 9).packets().subList(4, 7));

        assertThat(Replay.of(Field.SIZE.features(4), packets).verdict().features())
                .containsExactly(1460, 1460, 80, 9);
    }

    @ParameterizedTest
    @CsvSource({"192.0.2.1:40000, 192.0.2.2:443", "[2001:db8::1]:40000, [2001:db8::2]:443"})
    void segmentsHaveTheirOwnLengthsAndOnlyTheLastIsPushed(String client, String server) {
        List<Feature> lengths = Stream.of(Field.IPV4_TL, Field.IPV6_LEN)
                .flatMap(field -> field.features(6).stream())
                .toList();
        List<TestPacket> offloaded = Conversation.tcp(client, server)
                .handshake(1000, 1000)
                .data(2500)
                .packets();
        List<TestPacket> segments = Conversation.tcp(client, server)
                .handshake(1000, 1000)
                .data(1000, 1000, 500)
                .packets();

        assertThat(byClient(lengths, offloaded)).isEqualTo(byClient(lengths, segments));
        assertThat(Replay.of(Field.TCP_PSH.features(6), offloaded).verdict().features())
                .containsExactly(0, 0, 0, 0, 0, 1);
    }

    @Test
    void recordingsWithAndWithoutOffloadsGiveTheSameSizes() throws IOException {
        List<TestPacket> on = Captures.read(testdata("formats/offload-on.pcap"));
        List<TestPacket> off = Captures.read(testdata("formats/offload-off.pcap"));

        assertThat(on).anyMatch(packet -> packet.decode().payloadLength() > 1460);
        assertThat(byClient(Field.SIZE.features(5), on)).hasSize(8).isEqualTo(byClient(Field.SIZE.features(5), off));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sample.pcap", "train/rtp"})
    void aCaptureOfHeadersAloneGivesTheSameSizes(String captures) throws IOException {
        List<TestPacket> whole = Captures.read(testdata(captures));
        List<TestPacket> headers = whole.stream()
                .map(packet -> packet.snap(
                        packet.decode().transportOffset() + packet.decode().transportCaptured()))
                .toList();

        assertThat(Replay.of(Field.SIZE.features(5), headers).verdicts)
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(Replay.of(Field.SIZE.features(5), whole).verdicts);
    }

    private static List<Integer> sizes(Conversation conversation) {
        return Replay.of(Field.SIZE.features(10), conversation.packets()).verdict().features().stream()
                .filter(size -> size != 0)
                .toList();
    }

    private static Map<String, List<Integer>> byClient(List<Feature> features, List<TestPacket> packets) {
        return Replay.of(features, packets).verdicts.stream()
                .collect(Collectors.toMap(
                        verdict -> verdict.client() + " " + verdict.server(), Replay.Verdict::features));
    }
}
