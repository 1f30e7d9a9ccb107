package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.Connections;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.inference.Model;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * Sorts unknown flows into groups that may each be a new application: by protocol, server port and order of magnitude of their
 * bytes. It is thread-safe, and takes a lock only for an unknown flow.
 */
public final class UnknownGroups {
    /** A few stray flows are no application. */
    public static final int LEAST_FLOWS = 3;

    private static final int MAX_GROUPS = 10_000;
    private static final int MAX_SERVERS = 100;

    /**
     * Unknown flows that are alike.
     *
     * @param port -1 for any from 32,768, which hosts choose at random
     * @param servers counted up to 100
     * @param server the lowest of them, as an example
     */
    public record Group(int protocol, int port, long flows, long bytes, int servers, InetAddress server) {}

    private record Key(int protocol, int port, int magnitude) {}

    private static final class Sums {
        private final TreeSet<byte[]> servers = new TreeSet<>(Arrays::compareUnsigned);
        private long flows;
        private long bytes;
    }

    private final int unknown;
    private final Map<Key, Sums> groups = new HashMap<>();

    public UnknownGroups(VerdictNames names) {
        unknown = names.labelNumber(Model.UNKNOWN);
    }

    public VerdictSink newSink() {
        return new VerdictSink() {
            @Override
            public void onRecord(Flow flow) {
                if (flow.label() == unknown && (flow.lacks() & (Flow.NO_ADDRESSES | Flow.NO_SERVER_PORT)) == 0) {
                    add(flow);
                }
            }
        };
    }

    /** Most flows first. */
    public synchronized List<Group> groups() throws UnknownHostException {
        List<Group> found = new ArrayList<>();
        for (Map.Entry<Key, Sums> group : groups.entrySet()) {
            Sums sums = group.getValue();
            if (sums.flows >= LEAST_FLOWS) {
                found.add(new Group(
                        group.getKey().protocol,
                        group.getKey().port,
                        sums.flows,
                        sums.bytes,
                        sums.servers.size(),
                        InetAddress.getByAddress(sums.servers.first())));
            }
        }
        found.sort(Comparator.comparingLong(Group::flows)
                .thenComparingLong(Group::bytes)
                .reversed());
        return found;
    }

    private synchronized void add(Flow flow) {
        int port = flow.port(flow.server());
        Key key = new Key(flow.protocol(), port < Connections.FIRST_EPHEMERAL_PORT ? port : -1, (int)
                Math.log10((double) flow.bytes() + 1));
        if (groups.size() >= MAX_GROUPS && !groups.containsKey(key)) {
            // A scan makes many groups of one flow, which must not crowd out the rest.
            long median = groups.values().stream()
                    .mapToLong(sums -> sums.flows)
                    .sorted()
                    .toArray()[MAX_GROUPS / 2];
            groups.values().removeIf(sums -> sums.flows <= median);
        }
        Sums sums = groups.computeIfAbsent(key, _ -> new Sums());
        sums.flows++;
        sums.bytes += flow.bytes();
        byte[] address = ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(flow.addressHigh(flow.server()))
                .putLong(flow.addressLow(flow.server()))
                .array();
        sums.servers.add(
                flow.isIpv6() ? address : Arrays.copyOfRange(address, address.length - Integer.BYTES, address.length));
        if (sums.servers.size() > MAX_SERVERS) {
            sums.servers.removeLast();
        }
    }
}
