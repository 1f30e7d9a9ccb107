package io.flowtell.internal.pipeline;

import io.flowtell.internal.capture.DropReason;
import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.PacketCounts;
import io.flowtell.internal.capture.SkipReason;
import io.flowtell.internal.encoder.FlowCounter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import tools.jackson.core.JsonGenerator;

/**
 * What a run has counted.
 *
 * @param packets all that were read: those in flows plus those skipped
 * @param export what a source of NetFlow or IPFIX has counted; empty until one has counted something
 * @param table the rows and cells of tables that were passed over, by kind
 * @param classifiers how many verdicts each classifier gave, by name
 * @param switches how often the scheduler changed its plan
 * @param missed the verdicts that a slow or failing sink did not get, by sink
 * @param learning what a learner beside the pipeline has counted; empty without one
 */
public record Statistics(
        long packets,
        Map<FlowCounter, Long> counters,
        Map<SkipReason, Long> skipped,
        Map<DropReason, Long> dropped,
        Map<ExportCounter, Long> export,
        Map<String, Long> table,
        Map<String, Long> classifiers,
        long switches,
        Map<String, Long> missed,
        Map<String, Long> learning) {
    /** Of a run that read no NetFlow or IPFIX. */
    public Statistics(
            long packets,
            Map<FlowCounter, Long> counters,
            Map<SkipReason, Long> skipped,
            Map<DropReason, Long> dropped,
            Map<String, Long> classifiers,
            long switches,
            Map<String, Long> missed) {
        this(packets, counters, skipped, dropped, Map.of(), Map.of(), classifiers, switches, missed, Map.of());
    }

    static Statistics of(
            PacketCounts counts, Map<FlowCounter, Long> counters, Map<String, Long> classifiers, long switches) {
        Map<SkipReason, Long> skipped = new EnumMap<>(SkipReason.class);
        for (SkipReason reason : SkipReason.values()) {
            skipped.put(reason, counts.skipped(reason));
        }
        Map<DropReason, Long> dropped = new EnumMap<>(DropReason.class);
        for (DropReason reason : DropReason.values()) {
            dropped.put(reason, counts.dropped(reason));
        }
        Map<ExportCounter, Long> export = new EnumMap<>(ExportCounter.class);
        for (ExportCounter counter : ExportCounter.values()) {
            export.put(counter, counts.export(counter));
        }
        if (total(export) == 0) {
            export.clear();
        }
        return new Statistics(
                counts.read(), counters, skipped, dropped, export, Map.of(), classifiers, switches, Map.of(), Map.of());
    }

    /** The sum of two pipelines' counts. */
    public Statistics plus(Statistics other) {
        return new Statistics(
                packets + other.packets,
                sum(counters, other.counters),
                sum(skipped, other.skipped),
                sum(dropped, other.dropped),
                sum(export, other.export),
                sum(table, other.table),
                sum(classifiers, other.classifiers),
                switches + other.switches,
                sum(missed, other.missed),
                sum(learning, other.learning));
    }

    public Statistics withMissed(Map<String, Long> bySink) {
        return new Statistics(
                packets, counters, skipped, dropped, export, table, classifiers, switches, bySink, learning);
    }

    public Statistics withTable(Map<String, Long> byKind) {
        return new Statistics(
                packets, counters, skipped, dropped, export, byKind, classifiers, switches, missed, learning);
    }

    public Statistics withLearning(Map<String, Long> byName) {
        return new Statistics(
                packets, counters, skipped, dropped, export, table, classifiers, switches, missed, byName);
    }

    public long count(FlowCounter counter) {
        return counters.getOrDefault(counter, 0L);
    }

    public long skippedPackets() {
        return total(skipped);
    }

    public long droppedPackets() {
        return total(dropped);
    }

    /** A line for each thing that a user who sees only the verdicts would miss. */
    public List<String> warnings() {
        List<String> lines = new ArrayList<>();
        for (Map.Entry<SkipReason, Long> skip : skipped.entrySet()) {
            // Every Ethernet carries a little that is not IP; anything else is traffic that got no verdict.
            long tolerated = packets / (skip.getKey() == SkipReason.NOT_IP ? 4 : 100);
            if (skip.getValue() > tolerated) {
                lines.add("skipped " + skip.getValue() + " of " + packets + " packets (" + nameOf(skip.getKey()) + "): "
                        + skip.getKey().explanation());
            }
        }
        for (Map.Entry<ExportCounter, Long> count : export.entrySet()) {
            if (count.getValue() > 0 && !count.getKey().problem().isEmpty()) {
                lines.add(nameOf(count.getKey()) + ": " + count.getValue() + " "
                        + count.getKey().problem());
            }
        }
        long hurried = count(FlowCounter.EVICTED) + count(FlowCounter.DECIDED_EARLY);
        if (hurried > 0) {
            lines.add("the flow table was full: " + count(FlowCounter.EVICTED) + " flows were ended early and "
                    + count(FlowCounter.DECIDED_EARLY) + " decided early; more memory would avoid that");
        }
        if (count(FlowCounter.SHORT_WINDOWS) > 0) {
            lines.add("the clients' histories were full: " + count(FlowCounter.SHORT_WINDOWS)
                    + " flows may have been labelled from too few earlier ones; more memory would avoid that");
        }
        long lost = dropped.getOrDefault(DropReason.RING_FULL, 0L);
        if (lost > 0) {
            lines.add("dropped " + lost + " packets, which came faster than the workers could take them; "
                    + count(FlowCounter.DAMAGED) + " flows that lost some are labelled unknown");
        }
        long unseen = dropped.getOrDefault(DropReason.KERNEL, 0L)
                + dropped.getOrDefault(DropReason.INTERFACE, 0L)
                + dropped.getOrDefault(DropReason.BYPASSED, 0L);
        if (unseen > 0) {
            lines.add("the kernel or the interface had no room for " + unseen
                    + " packets; flows that lost some may be mislabelled");
        }
        for (Map.Entry<String, Long> sink : missed.entrySet()) {
            if (sink.getValue() > 0) {
                lines.add("the " + sink.getKey() + " missed " + sink.getValue()
                        + " verdicts, since writing was too slow or failed");
            }
        }
        return lines;
    }

    /** The name of a counter or a reason in JSON and in messages. */
    public static String nameOf(Enum<?> key) {
        return key.name().toLowerCase(Locale.ROOT);
    }

    /** Writes one object. Reasons and classifiers that never applied are left out. */
    public void writeJson(JsonGenerator json) {
        json.writeStartObject();
        json.writeNumberProperty("packets", packets);
        for (Map.Entry<FlowCounter, Long> counter : counters.entrySet()) {
            json.writeNumberProperty(nameOf(counter.getKey()), counter.getValue());
        }
        writeCounts(json, "skipped", skipped, Statistics::nameOf);
        writeCounts(json, "dropped", dropped, Statistics::nameOf);
        if (!export.isEmpty()) {
            writeCounts(json, "flow_export", export, Statistics::nameOf);
        }
        if (!table.isEmpty()) {
            writeCounts(json, "table", table, Function.identity());
        }
        writeCounts(json, "classifiers", classifiers, Function.identity());
        json.writeNumberProperty("switches", switches);
        writeCounts(json, "missed", missed, Function.identity());
        if (!learning.isEmpty()) {
            writeCounts(json, "learning", learning, Function.identity());
        }
        json.writeEndObject();
    }

    private static long total(Map<?, Long> counts) {
        long total = 0;
        for (long count : counts.values()) {
            total += count;
        }
        return total;
    }

    private static <K> Map<K, Long> sum(Map<K, Long> counts, Map<K, Long> more) {
        Map<K, Long> sum = new LinkedHashMap<>(counts);
        more.forEach((key, count) -> sum.merge(key, count, Long::sum));
        return sum;
    }

    private static <K> void writeCounts(
            JsonGenerator json, String name, Map<K, Long> counts, Function<K, String> nameOfKey) {
        json.writeObjectPropertyStart(name);
        for (Map.Entry<K, Long> count : counts.entrySet()) {
            if (count.getValue() > 0) {
                json.writeNumberProperty(nameOfKey.apply(count.getKey()), count.getValue());
            }
        }
        json.writeEndObject();
    }
}
