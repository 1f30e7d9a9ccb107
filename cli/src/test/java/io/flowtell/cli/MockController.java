package io.flowtell.cli;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicInteger;

/** Serves Ryu's flow statistics on loopback, of a switch with one flow that goes on for three replies. */
final class MockController implements AutoCloseable {
    private final HttpServer server =
            HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    private final AtomicInteger replies = new AtomicInteger();
    volatile boolean away;

    MockController() throws IOException {
        server.createContext("/stats/flow/1", exchange -> {
            try (exchange) {
                boolean failing = away;
                exchange.sendResponseHeaders(failing ? 503 : 200, 0);
                if (!failing) {
                    exchange.getResponseBody()
                            .write(reply(Math.min(replies.getAndIncrement(), 3), 40_000, 100)
                                    .getBytes(StandardCharsets.UTF_8));
                }
            }
        });
        server.start();
    }

    /** After so many periods of 15 s, in each of which the client has sent 2 packets of this size, and the server 3 of 1,000 bytes. */
    static String reply(int periods, int clientPort, int ipBytes) {
        String entry = """
                {"match": {"nw_proto": 6, "nw_src": "%s", "nw_dst": "%s", "tp_src": %s, "tp_dst": %s},
                 "duration_sec": %s, "packet_count": %s, "byte_count": %s}""";
        return "{\"1\": ["
                + entry.formatted(
                        "10.0.0.1",
                        "10.0.0.2",
                        clientPort,
                        443,
                        15 * periods,
                        2 * periods,
                        2 * periods * (ipBytes + 14))
                + ", "
                + entry.formatted(
                        "10.0.0.2", "10.0.0.1", 443, clientPort, 15 * periods, 3 * periods, 3 * periods * 1014)
                + "]}\n";
    }

    /** With a password, which no message may show. */
    String url() {
        return "http://ann:secret@127.0.0.1:" + server.getAddress().getPort() + "/stats/flow/1";
    }

    int replies() {
        return replies.get();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
