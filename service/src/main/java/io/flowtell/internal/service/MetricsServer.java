package io.flowtell.internal.service;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.prometheus.metrics.config.EscapingScheme;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Serves {@code /metrics} and {@code /health}. */
final class MetricsServer implements AutoCloseable {
    private static final String PLAIN_TEXT = "text/plain; charset=utf-8";

    static {
        // The JDK's server takes its limits only this way. Without them, idle clients could use up the process's files.
        System.getProperties().putIfAbsent("jdk.httpserver.maxConnections", "64");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
        System.getProperties().putIfAbsent("sun.net.httpserver.maxRspTime", "10");
    }

    private final HttpServer server;
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Supplier<List<MetricSnapshot>> metrics;
    private final Supplier<String> trouble;

    /** Takes the port, and answers from {@link #start} on. */
    MetricsServer(InetSocketAddress address, Supplier<List<MetricSnapshot>> metrics, Supplier<String> trouble)
            throws IOException {
        this.metrics = metrics;
        this.trouble = trouble;
        try {
            server = HttpServer.create(address, 0, "/", this::answer);
        } catch (IOException e) {
            throw new IOException(
                    "cannot serve metrics on " + address.getHostString() + " port " + address.getPort() + ": "
                            + e.getMessage() + "; choose another port or address",
                    e);
        }
        server.setExecutor(threads);
    }

    void start() {
        server.start();
    }

    InetSocketAddress address() {
        return server.getAddress();
    }

    /** Returns once no request is reading the pipelines. */
    @Override
    public void close() {
        server.stop(0);
        threads.close();
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            switch (exchange.getRequestURI().getPath()) {
                case "/metrics" -> {
                    ByteArrayOutputStream text = new ByteArrayOutputStream();
                    PrometheusTextFormatWriter.create()
                            .write(text, new MetricSnapshots(metrics.get()), EscapingScheme.UNDERSCORE_ESCAPING);
                    send(exchange, HTTP_OK, PrometheusTextFormatWriter.CONTENT_TYPE, text.toByteArray());
                }
                case "/health" -> {
                    String why = trouble.get();
                    send(
                            exchange,
                            why.isEmpty() ? HTTP_OK : HTTP_UNAVAILABLE,
                            PLAIN_TEXT,
                            ((why.isEmpty() ? "ok" : why) + "\n").getBytes(UTF_8));
                }
                default -> send(exchange, HTTP_NOT_FOUND, PLAIN_TEXT, "try /metrics or /health\n".getBytes(UTF_8));
            }
        }
    }

    private static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        boolean head = exchange.getRequestMethod().equals("HEAD");
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
        exchange.sendResponseHeaders(status, head ? -1 : body.length);
        if (!head) {
            exchange.getResponseBody().write(body);
        }
    }
}
