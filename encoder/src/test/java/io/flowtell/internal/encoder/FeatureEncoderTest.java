package io.flowtell.internal.encoder;

import static io.flowtell.internal.capture.Conversation.Side.SERVER;
import static io.flowtell.internal.capture.TcpFlags.ACK;
import static io.flowtell.internal.capture.TestData.publicData;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Traffic;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.math.BigInteger;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FeatureEncoderTest {
    private static final List<Field> HEADER_FIELDS = Arrays.stream(Field.values())
            .filter(field -> field.scope() == Field.Scope.HEADER)
            .toList();
    private static final List<Feature> HEADER_BITS =
            HEADER_FIELDS.stream().flatMap(field -> field.features(1).stream()).toList();

    // Headers as the RFCs lay them out: each field's name, width in bits, and a value in hex.
    private static final String IPV4 =
            "ipv4_ver:4:4 ipv4_hl:4:6 ipv4_tos:8:b9 ipv4_tl:16:0123 ipv4_id:16:c3a5 ipv4_rbit:1:1 ipv4_dfbit:1:0 ipv4_mfbit:1:1 ipv4_foff:13:0 "
                    + "ipv4_ttl:8:3d ipv4_proto:8:%x ipv4_cksum:16:9e71 ipv4_src:32:c0000201 ipv4_dst:32:c6336407 ipv4_opt:32:94040001 ";
    private static final String IPV6 =
            "ipv6_ver:4:6 ipv6_tc:8:b9 ipv6_fl:20:8c3a5 ipv6_len:16:0123 ipv6_nh:8:%x ipv6_hl:8:3d "
                    + "ipv6_src:128:20010db8000100020003000400050006 ipv6_dst:128:fe800000000000009abcdef012345679 ";
    private static final String UDP = "udp_sport:16:9c41 udp_dport:16:35 udp_len:16:10b udp_cksum:16:8d27";
    private static final String ICMP = "icmp_type:8:83 icmp_code:8:d icmp_cksum:16:8d27 icmp_roh:32:89abcdef";

    private static String tcp(int flagSet) {
        return ("tcp_sprt:16:9c41 tcp_dprt:16:1bb tcp_seq:32:89abcdef tcp_ackn:32:f1234567 tcp_doff:4:7 tcp_res:3:5 "
                        + "tcp_ns:1:%d tcp_cwr:1:%d tcp_ece:1:%d tcp_urg:1:%d tcp_ackf:1:%d tcp_psh:1:%d tcp_rst:1:%d tcp_syn:1:%d tcp_fin:1:%d "
                        + "tcp_wsize:16:faf1 tcp_cksum:16:8d27 tcp_urp:16:a003 tcp_opt:64:020405b401030307")
                .formatted(IntStream.range(0, 9)
                        .mapToObj(flag -> flag == flagSet ? 1 : 0)
                        .toArray());
    }

    static Stream<String> headers() {
        Stream<String> eachTcpFlag = IntStream.range(0, 9)
                .mapToObj(FeatureEncoderTest::tcp)
                .flatMap(tcp -> Stream.of(IPV4.formatted(6) + tcp, IPV6.formatted(6) + tcp));
        return Stream.concat(
                eachTcpFlag,
                Stream.of(
                        IPV4.formatted(17) + UDP,
                        IPV6.formatted(17) + UDP,
                        IPV4.formatted(1) + ICMP,
                        IPV6.formatted(58) + ICMP,
                        IPV4.formatted(47)));
    }

    @ParameterizedTest
    @MethodSource("headers")
    void everyFieldGivesItsOwnBitsAndMinusOneWhereThePacketLacksThem(String layout) {
        Map<Field, String> values = new LinkedHashMap<>();
        for (String field : layout.strip().split(" ", -1)) {
            String[] parts = field.split(":", -1);
            values.put(
                    Field.named(parts[0]),
                    new BigInteger(parts[2], 16)
                            .setBit(Integer.parseInt(parts[1]))
                            .toString(2)
                            .substring(1));
        }
        byte[] headers = new BigInteger(String.join("", values.values()), 2).toByteArray();
        TestPacket packet = TestPacket.of(LinkType.RAW, Arrays.copyOf(headers, 400));

        List<Integer> bits = Replay.of(HEADER_BITS, List.of(packet)).verdict().features();

        for (int i = 0; i < bits.size(); i++) {
            Feature feature = HEADER_BITS.get(i);
            String value = values.getOrDefault(feature.field(), "");
            assertThat(bits.get(i))
                    .as(feature.name())
                    .isEqualTo(feature.bit() < value.length() ? value.charAt(feature.bit()) - '0' : -1);
        }
    }

    @Test
    void headerBitsAreNprints() throws IOException {
        List<String> rows;
        try (BufferedReader file = new BufferedReader(new InputStreamReader(
                new GZIPInputStream(Files.newInputStream(publicData("expected/wikipedia.nprint.csv.gz"))), UTF_8))) {
            rows = file.lines()
                    .map(line -> line.substring(line.indexOf(',') + 1))
                    .toList();
        }
        try (Replay replay = new Replay(Replay.Settings.of(HEADER_BITS))) {
            for (TestPacket packet : Captures.read(publicData("formats/encapsulation/wikipedia.pcap"))) {
                replay.play(List.of(packet));
                replay.dispatcher.finish();
            }

            assertThat(HEADER_BITS)
                    .map(Feature::name)
                    .isEqualTo(Stream.of(rows.getFirst().split(",", -1))
                            .map(column -> "pkt_0_" + column)
                            .toList());
            assertThat(replay.verdicts)
                    .map(verdict ->
                            verdict.features().stream().map(String::valueOf).collect(Collectors.joining(",")))
                    .containsExactlyElementsOf(rows.subList(1, rows.size()));
        }
    }

    @Test
    void packetsThatNeverCameAndBytesThatWereCutAreMinusOne() {
        List<TestPacket> packets = Conversation.tcp().handshake().packets();
        List<Feature> lastWindowBits = List.of(new Feature(Field.TCP_WSIZE, 0, 7), new Feature(Field.TCP_WSIZE, 0, 8));

        assertThat(Replay.of(Field.TCP_SYN.features(5), packets).verdict().features())
                .containsExactly(1, 1, 0, -1, -1);
        assertThat(Replay.of(lastWindowBits, List.of(packets.getFirst().snap(14 + 20 + 15)))
                        .verdict()
                        .features())
                .containsExactly(1, -1);
    }

    @Test
    void gapsAreMicrosecondsBetweenDataPackets() {
        Conversation conversation = Conversation.tcp()
                .handshake()
                .data(1)
                .flags(SERVER, ACK)
                .after(ofNanos(250_000))
                .data(-2000);

        assertThat(Replay.of(Field.GAP.features(4), conversation.packets())
                        .verdict()
                        .features())
                .containsExactly(3000, 1250, 0, -1);
    }

    @Test
    void flowFieldsAreTheProtocolWhetherItIsPartialAndTheServersPort() {
        List<Feature> features = Stream.of(Field.PROTO, Field.PARTIAL, Field.SERVER_PORT)
                .flatMap(field -> field.features(3).stream())
                .toList();
        List<TestPacket> packets = Traffic.interleave(
                Conversation.tcp("192.0.2.9:1", "192.0.2.2:65535").handshake(),
                Conversation.tcp().data(-1),
                Conversation.udp().data(-1),
                Conversation.ping("2001:db8::1", "2001:db8::2").data(8));

        assertThat(Replay.of(features, packets).verdicts)
                .map(Replay.Verdict::features)
                .containsExactlyInAnyOrder(
                        List.of(6, 0, 65_535), List.of(6, 1, 443), List.of(17, 0, 53), List.of(58, 0, 0));
    }

    @Test
    void refusesFieldsPacketsAndBitsThatDoNotExist() {
        assertThat(Field.named(" Server-Port")).isEqualTo(Field.SERVER_PORT);
        assertThatThrownBy(() -> Field.named("colour")).hasMessage("there is no field 'colour'");
        assertThatThrownBy(() -> new Feature(Field.SIZE, FlowRules.MAX_PACKETS, 0))
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> new Feature(Field.IPV4_TTL, 0, 8)).isInstanceOf(IllegalArgumentException.class);
    }
}
