package io.flowtell.internal.labels;

import static io.flowtell.internal.capture.Headers.hex;
import static io.flowtell.internal.capture.TcpFlags.ACK;
import static io.flowtell.internal.capture.TcpFlags.SYN;
import static io.flowtell.internal.labels.NamePackets.CLIENT;
import static io.flowtell.internal.labels.NamePackets.answer;
import static io.flowtell.internal.labels.NamePackets.dns;
import static io.flowtell.internal.labels.NamePackets.hello;
import static io.flowtell.internal.labels.NamePackets.initial;
import static io.flowtell.internal.labels.NamePackets.records;
import static io.flowtell.internal.labels.NamePackets.tcp;
import static io.flowtell.internal.labels.NamePackets.text;
import static io.flowtell.internal.labels.NamePackets.tls;
import static io.flowtell.internal.labels.NamePackets.udp;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.Mutator;
import io.flowtell.internal.capture.TestPacket;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class NameLabellerTest {
    private static final String ID = "8394c8f03e515708";

    private static List<String> labels(TestPacket... packets) throws IOException {
        return new NameRun(List.of(packets)).labels;
    }

    private static TestPacket syn(double seconds, int port) {
        return tcp(seconds, port, 0, SYN, hex(""));
    }

    @Property(seed = "1", tries = 200)
    void anySegmentationAndOrderGivesTheSameName(@ForAll long seed, @ForAll boolean http) throws IOException {
        Random random = new Random(seed);
        byte[] stream = http
                ? text("GET / HTTP/1.1\r\nX-Host: a.test\r\nhOsT: WWW.Netflix.com.:8080\r\n\r\n")
                : records(hello("WWW.Netflix.com.", 1, 9), 1 + random.nextInt(300));
        List<TestPacket> packets = new ArrayList<>();
        for (int at = 0, end; at < stream.length; at = end) {
            end = Math.min(stream.length, at + 1 + random.nextInt(60));
            packets.addAll(Collections.nCopies(
                    1 + random.nextInt(2), tcp(1, 50_000, at - 20, ACK, Arrays.copyOfRange(stream, at, end))));
        }
        Collections.shuffle(packets, random);
        packets.addFirst(tcp(0, 50_000, -21, SYN, hex("")));
        assertThat(new NameRun(packets).labels).containsExactly(http ? "netflix HTTP" : "netflix TLS");
    }

    @Test
    void aHelloAfterConnectWinsAndReusedPortsKeepTheirOwnNames() throws IOException {
        byte[] connect = text("CONNECT a.test:443 HTTP/1.1\r\nHost: a.test:443\r\n\r\n");
        assertThat(labels(
                        tcp(0, 50_000, 0, ACK, connect),
                        tcp(1, 50_000, connect.length, ACK, records(hello("zoom.us", 1, -1), 999)),
                        syn(2, 50_000),
                        tls(3, 50_000, "a.b.corp", -1),
                        tls(4, 50_000, "_x.me.github.io", -1),
                        tls(5, 50_000, "192.0.2.9", -1)))
                .containsExactly("zoom TLS", "none", "b.corp TLS", "me.github.io TLS", "none");
    }

    @Test
    void cutAndInvalidNamesAreCounted() throws IOException {
        NameRun run = new NameRun(List.of(
                tls(0, 50_000, "zoom.us.example", -1).snap(108),
                tls(1, 50_001, "zoom.us", -1).snap(108),
                tls(2, 50_002, "<b>\"a\",\0.com", -1)));
        assertThat(run.labels).containsExactly("none", "zoom TLS", "none");
        assertThat(String.join("\n", run.labeller.warnings()))
                .contains("short of a name: 1; capture whole packets", "a cover: 1", "label nothing: 1");
    }

    @Test
    void hellosDroppedAtTheLimitAreCounted() throws IOException {
        byte[] start = Arrays.copyOf(records(hello("zoom.us", 1, -1), 999), 30);
        NameRun run = new NameRun(IntStream.range(0, NameLimits.PENDING_MESSAGES + 7)
                .mapToObj(i -> tcp(0, 40_000 + i, 0, ACK, start))
                .toList());
        assertThat(run.labeller.warnings()).anyMatch(line -> line.endsWith("at once: 7"));
    }

    @Test
    void quicHellosAreReadAcrossPacketsIdsAndRetries() throws Exception {
        assertThat(new InitialCipher().keys(QuicVersion.V1, hex(ID)).iv()).isEqualTo(hex("fa044b2f42a3fd3b46fb255c"));
        assertThat(new InitialCipher().keys(QuicVersion.V2, hex(ID)).iv()).isEqualTo(hex("91f73e2351d8fa91660e909f"));
        byte[] hello = hello("youtube.com", 1, 4);
        for (int version : new int[] {1, 0x6B3343CF}) {
            byte[] head = initial(version, ID, ID, hello, 0, 60);
            byte[] retried = initial(version, "abcd", "abcd", hello, 0, hello.length);
            assertThat(List.of(
                            labels(udp(0, initial(version, ID, ID, hello, 60, hello.length), head)),
                            labels(udp(0, head), udp(1, initial(version, ID, "abcd", hello, 60, hello.length))),
                            labels(udp(0, head), udp(1, retried)),
                            labels(udp(0, retried).snap(140))))
                    .containsOnly(List.of("youtube QUIC"));
            assertThat(labels(udp(0, head))).containsExactly("none");
        }
    }

    @Test
    void theClientsLatestValidAnswerLabels() throws IOException {
        byte[] overTcp = Headers.tcp(53, 40_000, 1, 1, ACK, hex(""), NamePackets.sized(answer("twitch.tv", 10)));
        assertThat(labels(
                        syn(0, 50_000),
                        dns(1, CLIENT, 53, answer("zoom.us", 100)),
                        NamePackets.at(2, Headers.ip("192.0.2.53", CLIENT, 6, overTcp)),
                        dns(3, "192.0.2.2", 53, answer("x.com", 100)),
                        dns(4, CLIENT, 54, answer("x.com", 100)),
                        syn(14, 50_001),
                        syn(15, 50_002),
                        syn(104, 50_003)))
                .containsExactly("none", "none", "twitch DNS", "zoom DNS", "none");
    }

    @Test
    void coversLabelNothingButGreaseDoes() throws IOException {
        assertThat(labels(tls(0, 50_000, "cloudflare-ech.com", 1))).containsExactly("none");
        assertThat(labels(
                        dns(0, CLIENT, 53, NamePackets.httpsAnswer("a.test")),
                        tls(1, 50_000, "a.test", 1),
                        tls(2, 50_001, "a.test", -1)))
                .containsExactly("none", "a.test TLS");
        assertThat(labels(
                        dns(0, CLIENT, 53, answer("zoom.us", 9)),
                        tls(1, 50_000, "a.test", 1),
                        tls(2, 50_001, "b.zoom.us", 1)))
                .containsExactly("zoom DNS", "zoom TLS");
        assertThat(labels(tls(0, 50_000, "a.test", 1), tls(1, 50_001, "a.test", 2), tls(2, 50_002, "a.test", 3)))
                .containsOnly("a.test TLS");
        assertThat(labels(tls(0, 50_000, "a.test", 1), tls(30, 50_001, "a.test", 1), tls(61, 50_002, "a.test", 1)))
                .containsExactly("a.test TLS", "none", "none");
    }

    @Test
    void answersAndCoversLastIntoTheNextFileOfARotatedCapture() throws IOException {
        NameRun answered = new NameRun(List.of(dns(1000, CLIENT, 53, answer("zoom.us", 400))));
        assertThat(answered.then().then(syn(1300, 50_000)).labels).containsExactly("zoom DNS");
        assertThat(answered.then(syn(1299.5, 50_001), syn(1403, 50_002)).labels).containsExactly("zoom DNS", "none");

        NameRun published = new NameRun(List.of(dns(0, CLIENT, 53, NamePackets.httpsAnswer("a.test"))));
        assertThat(published.then(tls(1, 50_000, "a.test", 1)).labels).containsExactly("none");
    }

    @Test
    void aCaptureOfAnotherTimeStartsAfresh() throws IOException {
        List<TestPacket> first = List.of(
                dns(0, CLIENT, 53, answer("zoom.us", 3000)),
                dns(0, CLIENT, 53, NamePackets.httpsAnswer("a.test")),
                tls(10, 50_000, "twitch.tv", -1),
                syn(20, 50_009));
        for (double start : new double[] {10, 321}) {
            assertThat(new NameRun(first).then(syn(start, 50_000), tls(start + 1, 50_001, "a.test", 1)).labels)
                    .containsExactly("none", "a.test TLS");
        }
    }

    /** For a long run, give the seconds: {@code -Dflowtell.fuzz=120}. */
    @Test
    void damagedPacketsGiveOnlyValidNames() throws Exception {
        byte[] hello = hello("www.shop.test", 1, -1);
        List<TestPacket> originals = List.of(
                tls(1, 50_000, "www.shop.test", 1),
                tcp(1, 50_001, 1, ACK, records(hello, 20)),
                tcp(1, 50_002, 1, ACK, text("GET / HTTP/1.1\r\nHost: a.test:80\r\n\r\n")),
                dns(0, CLIENT, 53, answer("zoom.us", 9)),
                dns(0, CLIENT, 53, NamePackets.httpsAnswer("a.test")),
                udp(1, initial(1, ID, ID, hello, 0, 60), initial(1, ID, ID, hello, 60, hello.length)));
        long endNs = System.nanoTime() + Long.getLong("flowtell.fuzz", 0) * NameLimits.SECOND_NS;
        for (int round = 0; round < 10 || System.nanoTime() < endNs; round++) {
            Mutator mutator = new Mutator(round);
            List<TestPacket> damaged = IntStream.range(0, 3000)
                    .mapToObj(i -> mutator.frame(mutator.pick(originals))
                            .at(Conversation.START_NS + i * 20L * NameLimits.SECOND_NS))
                    .toList();
            assertThat(new NameRun(damaged).labels)
                    .as("round %d", round)
                    .contains("shop.test TLS", "shop.test QUIC")
                    .allMatch(label -> label.matches("none|[a-z0-9_.-]+ [A-Z]+"));
        }
    }
}
