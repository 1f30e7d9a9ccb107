package io.flowtell.internal.pipeline;

import static io.flowtell.internal.capture.Conversation.START_NS;
import static io.flowtell.internal.capture.Headers.fragments;
import static io.flowtell.internal.capture.SkipReason.ORPHAN_FRAGMENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Wrapping;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Fragments count toward their flow, and never make one of their own. */
class FragmentFlowsTest {
    private static final byte[] UDP = Headers.udp(40_000, 53, new byte[1000]);
    private static final byte[] IPV4 = Headers.ip("192.0.2.1", "192.0.2.2", 17, UDP);
    private static final byte[] IPV6 = Headers.ip("2001:db8::1", "2001:db8::2", 17, UDP);
    private static final Wrapping GTP = Wrapping.named("GTP-U");

    private final FlowLog log = new FlowLog();

    @ParameterizedTest
    @ValueSource(strings = {"012", "210", "102", "001122", "221100", "02"})
    void inAnyOrderTheyJoinTheFlowOfTheFirst(String order) throws IOException {
        byte[] authenticated = Headers.join(Headers.hex("1104 0000 00000007 00000001"), new byte[12], UDP);
        for (byte[] ip : List.of(IPV4, IPV6, Headers.ip("192.0.2.1", "192.0.2.2", 51, authenticated))) {
            List<byte[]> parts = pick(fragments(ip, 7, 400), order);
            long bytes = parts.stream().mapToLong(part -> part.length).sum();

            assertOneFlow(parts, bytes);
            assertOneFlow(parts.stream().map(GTP::outerIp).toList(), bytes);
        }
    }

    @ParameterizedTest
    @CsvSource({"GTP-U, 012", "GTP-U, 210", "VXLAN, 102", "GRE, 021", "IP in IPv6, 012", "IP in IPv6, 120"})
    void thoseOfATunnelJoinTheFlowInside(Wrapping tunnel, String order) throws IOException {
        for (byte[] ip : List.of(IPV4, IPV6)) {
            assertOneFlow(pick(fragments(tunnel.outerIp(ip), 7, 400), order), ip.length);
        }
    }

    @Test
    void fragmentsMayTravelInAFragmentedTunnel() throws IOException {
        List<byte[]> inner = fragments(IPV4, 7, 600);

        assertOneFlow(
                Stream.of(0, 1)
                        .flatMap(i -> fragments(GTP.outerIp(inner.get(i)), i, 304).stream())
                        .toList(),
                IPV4.length + 20);
    }

    @Test
    void datagramsBetweenTheSameHostsAreToldApartByTheirIds() throws IOException {
        List<byte[]> one = fragments(IPV4, 7, 400);
        List<byte[]> other =
                fragments(Headers.ip("192.0.2.1", "192.0.2.2", 17, Headers.udp(40_000, 123, new byte[500])), 8, 400);

        replay(raw(List.of(one.get(0), other.get(0), one.get(1), other.get(1), one.get(2))));

        assertThat(log.entries)
                .extracting(FlowLog.Entry::server, FlowLog.Entry::packets)
                .containsExactlyInAnyOrder(tuple("192.0.2.2:53", 3L), tuple("192.0.2.2:123", 2L));
    }

    @Test
    void withoutTheFirstTheyAreSkipped() throws IOException {
        for (byte[] ip : List.of(IPV4, IPV6, GTP.outerIp(IPV4))) {
            assertThat(replay(raw(pick(fragments(ip, 7, 400), "12"))).skipped()).containsEntry(ORPHAN_FRAGMENT, 2L);
            assertThat(log.entries).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"01, 30, 0", "01, 31, 1", "10, 30, 0", "10, 31, 1"})
    void aDatagramIsForgottenAfterThirtySeconds(String order, long seconds, long orphans) throws IOException {
        List<TestPacket> parts = raw(pick(fragments(IPV4, 7, 600), order));

        assertThat(replay(List.of(parts.get(0), parts.get(1).at(START_NS + seconds * 1_000_000_000)))
                        .skipped())
                .containsEntry(ORPHAN_FRAGMENT, orphans);
    }

    @Test
    void atMost255WaitForTheFirst() throws IOException {
        assertThat(replay(raw(pick(fragments(IPV4, 7, 600), "1".repeat(300) + "0")))
                        .skipped())
                .containsEntry(ORPHAN_FRAGMENT, 45L);
    }

    private void assertOneFlow(List<byte[]> parts, long bytes) throws IOException {
        replay(raw(parts));

        assertThat(log.entries).singleElement().satisfies(flow -> {
            assertThat(flow.server()).endsWith(":53");
            assertThat(flow.packets()).isEqualTo(parts.size());
            assertThat(flow.bytes()).isEqualTo(bytes);
            assertThat(Runs.MODEL.labels().get(flow.label())).isEqualTo("large");
        });
    }

    private Statistics replay(List<TestPacket> packets) throws IOException {
        log.entries.clear();
        Statistics statistics = Runs.replay(Runs.MODEL, Runs.SMALL.withMemoryBytes(4 << 20), () -> log, packets);
        assertThat(log.packets() + statistics.skippedPackets()).isEqualTo(packets.size());
        return statistics;
    }

    private static List<byte[]> pick(List<byte[]> parts, String order) {
        return order.chars().mapToObj(digit -> parts.get(digit - '0')).toList();
    }

    private static List<TestPacket> raw(List<byte[]> parts) {
        return parts.stream().map(part -> TestPacket.of(LinkType.RAW, part)).toList();
    }
}
