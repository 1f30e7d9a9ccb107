package io.flowtell.internal.labels;

import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.labels.NameLosses.Loss;
import java.util.Comparator;
import java.util.List;

/** Which names each client was told that an address has, and when. */
final class DnsHistory {
    /** Clients connect a moment after an answer, even one with a TTL of 0. */
    private static final int GRACE_SECONDS = 2;

    private static final class Answer {
        final String name;
        final long fromNs;
        long untilNs;

        Answer(String name, long fromNs, long untilNs) {
            this.name = name;
            this.fromNs = fromNs;
            this.untilNs = untilNs;
        }
    }

    private final Histories<Tuple, Answer> answers;
    private long latestNs;

    DnsHistory(NameLosses losses) {
        answers = new Histories<>(NameLimits.DNS_ANSWERS, NameLimits.DNS_ANSWERS_PER_ADDRESS, answer -> {
            if (latestNs - answer.untilNs < NameLimits.ASKED_WITHIN_NS) {
                losses.count(Loss.DNS_ANSWERS);
            }
        });
    }

    void add(Address client, String name, DnsResponse.Resolved resolved, long nowNs) {
        latestNs = nowNs;
        Tuple key = Tuple.between(client, resolved.address());
        long untilNs = nowNs + (resolved.ttlSeconds() + GRACE_SECONDS) * NameLimits.SECOND_NS;
        List<Answer> earlier = answers.get(key);
        Answer last = earlier.isEmpty() ? null : earlier.getLast();
        if (last != null && last.name.equals(name) && last.fromNs <= nowNs && nowNs <= last.untilNs) {
            last.untilNs = Math.max(last.untilNs, untilNs);
        } else {
            answers.add(key, new Answer(name, nowNs, untilNs));
        }
    }

    /** The names of the answers that were valid at the flow's first packet, the latest first. */
    List<String> namesOfServer(Flow flow) {
        List<Answer> all = answers.get(Tuple.between(Address.of(flow, flow.client()), Address.of(flow, flow.server())));
        if (all.isEmpty()) {
            return List.of();
        }
        long startNs = flow.firstTimestampNs();
        return all.reversed().stream()
                .filter(answer -> answer.fromNs <= startNs && startNs <= answer.untilNs)
                .sorted(Comparator.comparingLong(answer -> -answer.fromNs))
                .map(answer -> answer.name)
                .toList();
    }
}
