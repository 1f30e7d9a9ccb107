package io.flowtell.internal.netflow;

import static io.flowtell.internal.netflow.Replies.ANSWER;
import static io.flowtell.internal.netflow.Replies.REQUEST;
import static io.flowtell.internal.netflow.Replies.entry;
import static io.flowtell.internal.netflow.Replies.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.PacketSource;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a mock controller on loopback. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RyuPollerTest {
    private final HttpServer server =
            HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final List<String> log = new ArrayList<>();
    private final Collected read = new Collected();
    private volatile HttpHandler answer = exchange -> send(exchange, 200, reply());

    RyuPollerTest() throws IOException {
        server.createContext("/", exchange -> {
            requests.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().getFirst("Authorization"));
            answer.handle(exchange);
        });
        server.start();
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    @Test
    void reportsAnAbsenceOnceAndLosesNoTrafficToIt() {
        answer = exchange -> send(exchange, 200, reply(entry(REQUEST, 600, 1000)));
        try (RyuPoller poller = poller(Duration.ofSeconds(30))) {
            pollUntil(poller, () -> read.count(ExportCounter.REPLIES) > 0);
            assertThat(read.records).isEmpty();
            assertThat(read.count(ExportCounter.EARLIER_ENTRIES)).isOne();

            answer = exchange -> send(exchange, 404, "");
            pollUntil(poller, () -> read.count(ExportCounter.FAILED_POLLS) > 2);
            assertThat(poller.trouble()).contains("404", "/stats/flow/1");

            answer = exchange -> send(exchange, 200, reply(entry(REQUEST, 630, 1004), entry(ANSWER, 3, 2)));
            pollUntil(poller, () -> !read.records.isEmpty());
            assertThat(poller.trouble()).isEmpty();
            poller.stop();
            assertThat(poller.poll(read)).isEqualTo(PacketSource.END);
        }

        assertThat(read.bytes()).containsExactly(200L, 400L);
        assertThat(read.records.getLast().durationNs()).isEqualTo(30 * FlowTimes.SECOND);
        assertThat(log).hasSize(2).last().asString().endsWith("answers again");
        assertThat(log.toString()).doesNotContain("ann:", "secret");
        assertThat(requests).containsOnly("/stats/flow/1?key=secret Basic YW5uOnNlY3JldEA=");
    }

    @Test
    void followsNoRedirectAndUsesNoProxy() {
        answer = exchange -> {
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            send(exchange, 302, "");
        };
        ProxySelector usual = ProxySelector.getDefault();
        // A request to a proxy would name the whole URL.
        ProxySelector.setDefault(ProxySelector.of(server.getAddress()));
        try {
            assertThat(firstTrouble(Duration.ofSeconds(30))).contains("redirects are not followed");
        } finally {
            ProxySelector.setDefault(usual);
        }
        assertThat(requests).singleElement().asString().startsWith("/stats/flow/1");
    }

    @Test
    void givesUpOnAReplyThatStalls() {
        answer = exchange -> exchange.sendResponseHeaders(200, 100);

        assertThat(firstTrouble(Duration.ofMillis(300))).contains("no whole reply");
    }

    @Test
    void givesUpOnAReplyThatIsTooLarge() {
        answer = exchange -> send(exchange, 200, " ".repeat(ReplyText.MAX_REPLY_BYTES + 1));

        assertThat(firstTrouble(Duration.ofSeconds(30))).contains("over 64 MB");
    }

    @ParameterizedTest
    @ValueSource(strings = {"<html>secret</html>", "", "{\"1\": [", "{\"secret\": 1}"})
    void quotesNothingOfAWrongReply(String body) {
        answer = exchange -> send(exchange, 200, body);

        assertThat(firstTrouble(Duration.ofSeconds(30))).contains("the reply").doesNotContain("secret", "jq");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://ann:12/secret@127.0.0.1/",
                "http://ann:sec ret@127.0.0.1/",
                "http://ann:secret@/",
                "http://127.0.0.1:99999/?secret"
            })
    void refusesAWrongUrlWithoutQuotingIt(String url) {
        assertThatThrownBy(() -> new ControllerUrl(url))
                .isInstanceOf(IllegalArgumentException.class)
                .hasNoCause()
                .hasMessageNotContaining("sec");
    }

    private String firstTrouble(Duration timeout) {
        try (RyuPoller poller = poller(timeout)) {
            pollUntil(poller, () -> !log.isEmpty());
            return poller.trouble();
        }
    }

    private RyuPoller poller(Duration timeout) {
        String url = "http://ann:secret%40@127.0.0.1:" + server.getAddress().getPort() + "/stats/flow/1?key=secret";
        return new RyuPoller(new ControllerUrl(url), Duration.ofMillis(20), timeout, log::add);
    }

    private void pollUntil(RyuPoller poller, BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            poller.poll(read);
        }
    }

    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(StandardCharsets.UTF_8));
        }
    }
}
