package io.flowtell.internal.training;

import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.inference.Provenance;

/**
 * What validation and evaluation know of a flow beside its features.
 *
 * @param client a digest of the address, as is the server; both are 0 in a table without addresses
 * @param service see {@link Provenance#service}
 * @param digest the same for this flow in any capture that holds its start, and different for any other flow
 * @param showsHello whether it began with a TLS ClientHello that named its server
 */
record FlowFacts(
        long timestampNs,
        long packets,
        boolean partial,
        boolean opaque,
        boolean showsHello,
        long client,
        long server,
        int clientPort,
        int service,
        long digest) {
    /** @param flow at the end of its first record */
    static FlowFacts of(Flow flow, boolean showsHello) {
        long client = mix(flow.addressHigh(flow.client()), flow.addressLow(flow.client()));
        long server = mix(flow.addressHigh(flow.server()), flow.addressLow(flow.server()));
        int service = Provenance.service(flow.protocol(), flow.port(flow.server()));
        long ports = (long) service << Character.SIZE | flow.port(flow.client());
        return new FlowFacts(
                flow.firstTimestampNs(),
                flow.packets(),
                flow.isPartial(),
                flow.isOpaque(),
                showsHello,
                client,
                server,
                flow.port(flow.client()),
                service,
                mix(mix(mix(client, server), ports), flow.firstTimestampNs()));
    }

    /** A row without a time, or one of a table that is taken in row order, is placed by its line. */
    static FlowFacts ofRow(FlowRecord row, long line, boolean rowOrder, long valuesDigest) {
        long client = mix(row.sourceHigh, row.sourceLow);
        long server = mix(row.destinationHigh, row.destinationLow);
        return new FlowFacts(
                row.startNs > 0 && !rowOrder ? row.startNs : line,
                row.packets,
                false,
                false,
                false,
                client,
                server,
                row.sourcePort,
                Provenance.service(row.protocol, row.destinationPort),
                mix(mix(mix(client, server), row.startNs), valuesDigest));
    }

    boolean hasEndpoints() {
        return client != 0 || server != 0;
    }

    /** For {@link FlowGroups}. */
    long hosts() {
        return mix(mix(client, server), service >> Character.SIZE);
    }

    FlowFacts withHello() {
        return new FlowFacts(timestampNs, packets, partial, opaque, true, client, server, clientPort, service, digest);
    }

    /** The same on every machine and in every release, since models store what comes of it. */
    static long mix(long digest, long value) {
        long mixed = (digest * 0x9E3779B97F4A7C15L + value) * 0xD6E8FEB86659FD93L;
        mixed = (mixed ^ mixed >>> 32) * 0xD6E8FEB86659FD93L;
        return mixed ^ mixed >>> 32;
    }
}
