package io.flowtell.internal.state;

import java.time.Instant;

/**
 * What a state file knows of a flow.
 *
 * @param start when its first packet came
 * @param confirmed when this was last written, by the host's clock
 */
public record StoredVerdict(
        Instant start,
        String clientAddress,
        int clientPort,
        String serverAddress,
        int serverPort,
        int protocol,
        String label,
        float confidence,
        String classifier,
        boolean open,
        Instant confirmed) {

    static StoredVerdict of(Entry entry, long nowMs) {
        Endpoint client = entry.endpoint(entry.client());
        Endpoint server = entry.endpoint(entry.client() ^ 1);
        return new StoredVerdict(
                Instant.ofEpochSecond(0, entry.firstTimestampNs()),
                client.address(entry.isIpv6()),
                client.port(),
                server.address(entry.isIpv6()),
                server.port(),
                entry.protocol(),
                entry.label(),
                entry.confidence(),
                entry.classifier(),
                entry.isOpenAt(nowMs),
                Instant.ofEpochMilli(entry.confirmedMs()));
    }
}
