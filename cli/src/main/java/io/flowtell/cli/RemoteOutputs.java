package io.flowtell.cli;

import io.flowtell.internal.netflow.IpfixOutput;
import io.flowtell.internal.pipeline.RemoteOutput;
import java.net.InetSocketAddress;
import java.util.Locale;

/** The URLs that {@code -o} takes. A new scheme needs a case here, and a {@link RemoteOutput}. */
final class RemoteOutputs {
    static final String DESCRIPTION = "ipfix://HOST:PORT sends ended flows to a collector.";

    private RemoteOutputs() {}

    /** @throws IllegalArgumentException if the URL is wrong */
    static RemoteOutput.Opener parse(String url) {
        return switch (url.substring(0, url.indexOf("://")).toLowerCase(Locale.ROOT)) {
            case "ipfix" -> ipfix(url);
            default ->
                throw new IllegalArgumentException("cannot write to " + url + "; -o takes a file or ipfix://HOST:PORT");
        };
    }

    private static RemoteOutput.Opener ipfix(String url) {
        InetSocketAddress collector = SocketUrl.parse(url, "ipfix://192.0.2.1:4739");
        if (collector.getPort() == 0 || collector.getAddress().isAnyLocalAddress()) {
            throw new IllegalArgumentException(
                    url + " is no collector; give the address and port at which one listens");
        }
        return (names, log) -> new IpfixOutput(collector, names, log);
    }
}
