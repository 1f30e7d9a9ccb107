package io.flowtell.internal.report;

import io.flowtell.internal.state.Endpoint;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The hosts with the most bytes, from all workers' counts.
 *
 * @param known how many hosts the counts hold: all that there were, if the shortfall is 0
 * @param shortfall the most bytes that a host's count for one label lacks
 */
record TopHosts(List<Host> hosts, int known, long shortfall) {
    static final int SHOWN = 10;

    record Host(Endpoint endpoint, long bytes, long flows, Map<Integer, Long> bytesByLabel) {}

    static TopHosts of(List<HostCounts> workers) {
        Map<Endpoint, List<HostCounts.Count>> byHost = workers.stream()
                .flatMap(HostCounts::counts)
                .collect(Collectors.groupingBy(count -> new Endpoint(count.high(), count.low(), 0)));
        List<Host> top = byHost.entrySet().stream()
                .map(host -> new Host(
                        host.getKey(),
                        host.getValue().stream()
                                .mapToLong(HostCounts.Count::bytes)
                                .sum(),
                        host.getValue().stream()
                                .mapToLong(HostCounts.Count::flows)
                                .sum(),
                        host.getValue().stream()
                                .collect(Collectors.toMap(
                                        HostCounts.Count::label, HostCounts.Count::bytes, Long::sum, TreeMap::new))))
                .sorted(Comparator.comparingLong(Host::bytes)
                        .reversed()
                        .thenComparingLong(host -> host.endpoint.high())
                        .thenComparingLong(host -> host.endpoint.low()))
                .limit(SHOWN)
                .toList();
        return new TopHosts(
                top,
                byHost.size(),
                workers.stream().mapToLong(HostCounts::shortfall).sum());
    }
}
