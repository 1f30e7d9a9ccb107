package io.flowtell.internal.labels;

import static io.flowtell.internal.capture.Headers.hex;
import static io.flowtell.internal.capture.TcpFlags.ACK;
import static io.flowtell.internal.capture.TcpFlags.SYN;
import static io.flowtell.internal.labels.NameLimits.SECOND_NS;
import static io.flowtell.internal.labels.NamePackets.CLIENT;
import static io.flowtell.internal.labels.NamePackets.answer;
import static io.flowtell.internal.labels.NamePackets.dns;
import static io.flowtell.internal.labels.NamePackets.hello;
import static io.flowtell.internal.labels.NamePackets.records;
import static io.flowtell.internal.labels.NamePackets.tcp;
import static io.flowtell.internal.labels.NamePackets.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.TestPacket;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class NameLimitsTest {
    private final NameLosses losses = new NameLosses();

    private static Address host(int number) {
        return new Address(false, 0, number);
    }

    private static Tuple pair(int number) {
        return Tuple.between(host(0), host(number));
    }

    private void assertLost(String what, int count) {
        assertThat(losses.warnings())
                .singleElement()
                .asString()
                .startsWith(what)
                .contains(": " + count + ";");
    }

    @Test
    void aRequestIsReadUpToTheLimitOfAMessage() throws IOException {
        List<TestPacket> packets = new ArrayList<>();
        for (int beyond = 0; beyond <= 1; beyond++) {
            String head = "GET / HTTP/1.1\r\nCookie: ";
            String tail = "\r\nHost: zoom.us\r\n";
            byte[] request =
                    text(head + "x".repeat(NameLimits.MESSAGE_BYTES - head.length() - tail.length() + beyond) + tail);
            for (int at = 0; at < request.length; at += 1000) {
                byte[] part = Arrays.copyOfRange(request, at, Math.min(request.length, at + 1000));
                packets.add(tcp(beyond, 50_000 + beyond, at, ACK, part));
            }
        }
        NameRun run = new NameRun(packets);
        assertThat(run.labels).containsExactly("zoom HTTP", "none");
        assertThat(run.labeller.warnings()).singleElement().asString().endsWith("16 KB: 1");
    }

    @Test
    void aHelloWaitsThirtySecondsForItsNextPart() throws IOException {
        byte[] hello = records(hello("zoom.us", 1, -1), 999);
        byte[] rest = Arrays.copyOfRange(hello, 30, hello.length);
        NameRun run = new NameRun(List.of(
                tcp(0, 50_000, 0, ACK, Arrays.copyOf(hello, 30)),
                tcp(1, 50_001, 0, ACK, Arrays.copyOf(hello, 30)),
                tcp(30, 50_000, 30, ACK, rest),
                tcp(32, 50_001, 30, ACK, rest)));
        assertThat(run.labels).containsExactly("zoom TLS", "none");
        assertThat(run.labeller.warnings()).singleElement().asString().endsWith("a packet is missing: 1");
    }

    @Test
    void anAddressLosesItsOldestAnswerAtItsLimit() throws IOException {
        List<TestPacket> packets = new ArrayList<>(List.of(dns(0, CLIENT, 53, answer("zoom.us", 1000))));
        for (int i = 1; i < NameLimits.DNS_ANSWERS_PER_ADDRESS; i++) {
            packets.add(dns(1, CLIENT, 53, answer("n" + i + ".test", 0)));
        }
        packets.add(tcp(10, 50_000, 0, SYN, hex("")));
        assertThat(new NameRun(packets).labels).containsExactly("zoom DNS");

        packets.add(1, dns(1, CLIENT, 53, answer("one-more.test", 0)));
        NameRun run = new NameRun(packets);
        assertThat(run.labels).containsExactly("none");
        assertThat(run.labeller.warnings()).singleElement().asString().contains("could need them: 1;");
    }

    @Test
    void forgottenAnswersCountOnlyWhileFlowsCouldNeedThem() {
        DnsHistory history = new DnsHistory(losses);
        long laterNs = NameLimits.ASKED_WITHIN_NS + 10 * SECOND_NS;
        for (int i = 0; i < NameLimits.DNS_ANSWERS + 7; i++) {
            history.add(host(0), "a.test", new DnsResponse.Resolved(host(i), 0), i < 4 ? 0 : laterNs);
        }
        assertLost("DNS answers", 3);
    }

    @Test
    void theOldestNamesAreForgottenAndCountOnlyWhileTheirFlowsCouldLast() {
        Sightings sightings = new Sightings(losses);
        long laterNs = NameLimits.ASKED_WITHIN_NS;
        for (int i = 0; i < NameLimits.SIGHTINGS + 7; i++) {
            sightings.add(pair(i), Evidence.TLS, "a.test", i < 4 ? 0 : laterNs);
        }
        assertThat(sightings.current(pair(6), Evidence.TLS, laterNs)).isNull();
        assertThat(sightings.current(pair(7), Evidence.TLS, laterNs)).isNotNull();
        assertLost("server names", 3);
    }

    @Test
    void oneTupleKeepsALimitedNumberOfNames() {
        Sightings sightings = new Sightings(losses);
        for (int i = 0; i < NameLimits.SIGHTINGS_PER_TUPLE + 2; i++) {
            sightings.add(pair(1), Evidence.TLS, "n" + i + ".test", i);
        }
        assertLost("server names", 2);
    }

    @Test
    void theOldestPublicNameIsForgotten() {
        Covers covers = new Covers(losses);
        for (int i = 0; i <= NameLimits.ECH_NAMES; i++) {
            covers.addPublished("n" + i + ".test", 0);
        }
        assertThat(covers.wasPublished("n0.test", 1)).isFalse();
        assertThat(covers.wasPublished("n1.test", 1)).isTrue();
        assertLost("records that tell cover names", 1);
    }
}
