package io.flowtell.internal.training;

import io.flowtell.internal.labels.Evidence;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** How many of the flows got a label, and from what. */
public record LabelCounts(long flows, Map<Evidence, Long> byEvidence) {
    public long labelled() {
        return byEvidence.values().stream().mapToLong(Long::longValue).sum();
    }

    /** A sentence; empty where folders or a column label every flow. */
    public String describe() {
        if (byEvidence.containsKey(Evidence.FOLDER) || byEvidence.getOrDefault(Evidence.COLUMN, 0L) == flows) {
            return "";
        }
        String ways = byEvidence.entrySet().stream()
                .map(way -> String.format(
                        Locale.ROOT, "%,d by %s", way.getValue(), way.getKey().description()))
                .collect(Collectors.joining(", "));
        return String.format(
                Locale.ROOT,
                "Labelled %,d of %,d flows (%.1f%%): %s.",
                labelled(),
                flows,
                100.0 * labelled() / flows,
                ways);
    }
}
