package io.flowtell.internal.netflow;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.concurrent.Future;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Asks one URL for a reply without waiting for it. It uses no proxy and follows no redirect. It belongs to one thread. */
final class RyuClient implements AutoCloseable {
    private static final int OK = 200;
    private static final String URL_REMEDY = "give the URL of /stats/flow/<dpid>";

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .followRedirects(HttpClient.Redirect.NEVER)
            .build();
    private final HttpRequest request;
    private final Duration timeout;
    private @Nullable Future<HttpResponse<byte[]>> asked;
    private long askedNs;

    /** @param timeout for connecting and the whole reply together */
    RyuClient(ControllerUrl url, Duration timeout) {
        request = url.request();
        this.timeout = timeout;
    }

    /**
     * Asks unless it has, and returns null until the reply is there.
     *
     * @throws IOException with a cause and a remedy that quote neither the URL nor the reply; the next call asks again
     */
    @Nullable
    FlowReply reply(long nowNs) throws IOException {
        if (asked == null) {
            asked = http.sendAsync(
                    request,
                    HttpResponse.BodyHandlers.limiting(
                            HttpResponse.BodyHandlers.ofByteArray(), ReplyText.MAX_REPLY_BYTES));
            askedNs = nowNs;
        }
        Future<HttpResponse<byte[]>> response = asked;
        if (!response.isDone() && nowNs - askedNs < timeout.toNanos()) {
            return null;
        }
        asked = null;
        if (!response.isDone()) {
            response.cancel(true);
            throw new IOException(
                    "no whole reply within " + timeout.toSeconds() + " s; check the controller's load and the network");
        }
        if (response.state() != Future.State.SUCCESS) {
            throw new IOException(describe(response.state() == Future.State.FAILED ? response.exceptionNow() : null));
        }
        return read(response.resultNow());
    }

    @Override
    public void close() {
        http.shutdownNow();
    }

    private static FlowReply read(HttpResponse<byte[]> response) throws IOException {
        int status = response.statusCode();
        if (status != OK) {
            throw new IOException("HTTP status " + status
                    + switch (status) {
                        case 301, 302, 303, 307, 308 -> "; redirects are not followed, so give the final URL";
                        case 401, 403 -> "; check the user and password in the URL";
                        case 404 -> "; check that ofctl_rest runs, and that /stats/switches lists the switch";
                        default -> "; see the controller's log";
                    });
        }
        try (RyuReader reader = new RyuReader(new ByteArrayInputStream(response.body()), "the reply", URL_REMEDY)) {
            FlowReply reply = reader.next();
            if (reply == null) {
                throw new IOException("the reply names no switch; " + URL_REMEDY);
            }
            return reply;
        } catch (EOFException e) {
            throw new IOException("the reply is cut short; see the controller's log", e);
        }
    }

    private static String describe(@Nullable Throwable failure) {
        String cause = "the reply broke off, or has over " + ReplyText.MAX_REPLY_MB
                + " MB; check that it is Ryu's /stats/flow";
        for (Throwable link = failure; link != null; link = link.getCause()) {
            cause = switch (link) {
                case UnresolvedAddressException _ -> "the host's name is unknown; check it";
                case ConnectException _ -> "cannot connect; check that the controller runs, and the host and port";
                case SSLException _ ->
                    "TLS failed; check that the port speaks it, and that the JVM trusts the certificate";
                default -> cause;
            };
        }
        return cause;
    }
}
