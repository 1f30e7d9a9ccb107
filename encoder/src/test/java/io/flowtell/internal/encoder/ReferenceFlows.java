package io.flowtell.internal.encoder;

import static io.flowtell.internal.capture.TcpFlags.ACK;
import static io.flowtell.internal.capture.TcpFlags.FIN;
import static io.flowtell.internal.capture.TcpFlags.RST;
import static io.flowtell.internal.capture.TcpFlags.SYN;

import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.TestPacket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The flow rules stated plainly, for {@link Traffic#random}: sort the packets into conversations, cut each into flows,
 * and read each flow's verdict and records off its list of packets. Servers there have the lower port.
 */
final class ReferenceFlows {
    private record Seen(long timeNs, Packet packet) {
        boolean fromClient() {
            return packet.sourcePort() > packet.destinationPort();
        }

        boolean has(int flag) {
            return (packet.tcpFlags() & flag) != 0;
        }

        String endpoint(boolean client) {
            return client == fromClient()
                    ? Headers.endpoint(packet.isIpv6(), packet.sourceHigh(), packet.sourceLow(), packet.sourcePort())
                    : Headers.endpoint(
                            packet.isIpv6(),
                            packet.destinationHigh(),
                            packet.destinationLow(),
                            packet.destinationPort());
        }

        List<Object> content() {
            return List.of(fromClient(), packet.identity(), packet.tcpFlags(), packet.payloadLength());
        }
    }

    final List<Replay.Verdict> verdicts = new ArrayList<>();
    final List<Replay.Counters> records = new ArrayList<>();

    private final FlowRules rules;
    private final int sizeCount;

    ReferenceFlows(List<TestPacket> packets, FlowRules rules, int sizeCount) {
        this.rules = rules;
        this.sizeCount = sizeCount;
        packets.stream()
                .map(packet -> new Seen(packet.timestampNs(), packet.decode()))
                .collect(Collectors.groupingBy(seen -> seen.endpoint(true)))
                .values()
                .forEach(this::addConversation);
    }

    private void addConversation(List<Seen> conversation) {
        List<Seen> flow = new ArrayList<>();
        for (Seen seen : conversation) {
            if (!flow.isEmpty()) {
                Duration idle = isTcp(flow) && !isClosed(flow) ? rules.tcpIdle() : rules.otherIdle();
                if (seen.timeNs() - flow.getLast().timeNs() > idle.toNanos() || (seen.has(SYN) && !seen.has(ACK))) {
                    addFlow(flow);
                    flow.clear();
                }
            }
            flow.add(seen);
        }
        addFlow(flow);
    }

    private void addFlow(List<Seen> flow) {
        Replay.Verdict verdict = verdict(flow);
        verdicts.add(verdict);
        for (int start = 0; start < flow.size(); ) {
            long startNs = flow.get(start).timeNs();
            List<Seen> part = flow.stream()
                    .skip(start)
                    .filter(seen ->
                            seen.timeNs() - startNs < rules.activeTimeout().toNanos())
                    .toList();
            List<List<Seen>> ways = List.of(
                    part.stream().filter(Seen::fromClient).toList(),
                    part.stream().filter(seen -> !seen.fromClient()).toList());
            records.add(new Replay.Counters(
                    verdict,
                    start > 0,
                    startNs,
                    part.getLast().timeNs() - startNs,
                    ways.stream().map(way -> (long) way.size()).toList(),
                    ways.stream()
                            .map(way -> way.stream()
                                    .mapToLong(seen -> seen.packet().ipLength())
                                    .sum())
                            .toList()));
            start += part.size();
        }
    }

    private Replay.Verdict verdict(List<Seen> flow) {
        Seen first = flow.getFirst();
        int mss = first.has(SYN) ? first.packet().mss() : first.packet().isIpv6() ? 1440 : 1460;
        Set<List<Object>> distinct = new HashSet<>();
        List<Integer> wire = new ArrayList<>();
        int used = 0;
        while (used < flow.size()
                && flow.get(used).timeNs() - first.timeNs()
                        <= rules.decisionDeadline().toNanos()
                && !isClosed(flow.subList(0, used))
                && wire.size() < rules.decisionPackets()
                && wire.stream().filter(size -> size != 0).count() < sizeCount) {
            Seen seen = flow.get(used++);
            if (distinct.add(seen.content())) {
                int left = seen.packet().payloadLength();
                do {
                    int size = Math.min(left, mss);
                    wire.add(seen.fromClient() ? size : -size);
                    left -= size;
                } while (left > 0);
            }
        }
        List<Integer> sizes = Stream.concat(
                        wire.stream().limit(rules.decisionPackets()).filter(size -> size != 0),
                        Stream.generate(() -> 0))
                .limit(sizeCount)
                .toList();
        return new Replay.Verdict(
                first.timeNs(),
                first.endpoint(true),
                first.endpoint(false),
                first.packet().protocol(),
                isTcp(flow) && !first.has(SYN),
                used,
                sizes);
    }

    private static boolean isTcp(List<Seen> flow) {
        return flow.getFirst().packet().protocol() == IpProtocol.TCP;
    }

    private static boolean isClosed(List<Seen> flow) {
        return flow.stream().anyMatch(seen -> seen.has(RST))
                || flow.stream()
                                .filter(seen -> seen.has(FIN))
                                .map(Seen::fromClient)
                                .distinct()
                                .count()
                        == 2;
    }
}
