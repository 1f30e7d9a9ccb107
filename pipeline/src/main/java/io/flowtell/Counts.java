package io.flowtell;

import io.flowtell.internal.encoder.FlowCounter;
import io.flowtell.internal.pipeline.Statistics;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a pipeline had counted at one moment. It is immutable. The names of reasons are those of {@code flowtell classify --stats}. */
public final class Counts {
    private final Statistics statistics;

    Counts(Statistics statistics) {
        this.statistics = statistics;
    }

    /** Returns the packets that were read: those in flows, and those {@link #skipped}. */
    public long packets() {
        return statistics.packets();
    }

    /** Returns the flows that have begun. */
    public long flows() {
        return statistics.count(FlowCounter.FLOWS);
    }

    /** Returns the calls of {@link VerdictListener#onVerdict}. */
    public long verdicts() {
        return statistics.classifiers().values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    /** Returns the packets that belong to no flow, by reason, such as {@code not_ip}. */
    public Map<String, Long> skipped() {
        return byName(statistics.skipped());
    }

    /** Returns the packets that were lost, and are not among {@link #packets}, by reason, such as {@code kernel}. */
    public Map<String, Long> dropped() {
        return byName(statistics.dropped());
    }

    /** Returns a line for each thing that a person who sees only the verdicts would miss, such as a full flow table. */
    public List<String> warnings() {
        return List.copyOf(statistics.warnings());
    }

    @Override
    public String toString() {
        return packets() + " packets, " + flows() + " flows, skipped " + skipped() + ", dropped " + dropped();
    }

    private static Map<String, Long> byName(Map<? extends Enum<?>, Long> counts) {
        return counts.entrySet().stream()
                .filter(count -> count.getValue() > 0)
                .collect(Collectors.toUnmodifiableMap(count -> Statistics.nameOf(count.getKey()), Map.Entry::getValue));
    }
}
