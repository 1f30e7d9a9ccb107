package io.flowtell.pipeline;

import com.fasterxml.jackson.core.JsonGenerator;
import io.flowtell.capture.DropReason;
import io.flowtell.capture.PacketCounts;
import io.flowtell.capture.SkipReason;
import io.flowtell.encoder.FlowCounter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * What a run has counted.
 *
 * @param packets all that were read: those in flows plus those skipped
 */
public record Statistics(
        long packets, Map<FlowCounter, Long> counters, Map<SkipReason, Long> skipped, Map<DropReason, Long> dropped) {
    static Statistics of(PacketCounts counts, Map<FlowCounter, Long> counters) {
        Map<SkipReason, Long> skipped = new EnumMap<>(SkipReason.class);
        for (SkipReason reason : SkipReason.values()) {
            skipped.put(reason, counts.skipped(reason));
        }
        Map<DropReason, Long> dropped = new EnumMap<>(DropReason.class);
        for (DropReason reason : DropReason.values()) {
            dropped.put(reason, counts.dropped(reason));
        }
        return new Statistics(counts.read(), counters, skipped, dropped);
    }

    public long count(FlowCounter counter) {
        return counters.getOrDefault(counter, 0L);
    }

    public long skippedPackets() {
        long total = 0;
        for (long count : skipped.values()) {
            total += count;
        }
        return total;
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
        long hurried = count(FlowCounter.EVICTED) + count(FlowCounter.DECIDED_EARLY);
        if (hurried > 0) {
            lines.add("the flow table was full: " + count(FlowCounter.EVICTED) + " flows were ended early and "
                    + count(FlowCounter.DECIDED_EARLY) + " decided early; more memory would avoid that");
        }
        return lines;
    }

    /** The name of a counter or a reason in JSON and in messages. */
    public static String nameOf(Enum<?> key) {
        return key.name().toLowerCase(Locale.ROOT);
    }

    /** Writes one object. Reasons that never applied are left out. */
    public void writeJson(JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeNumberField("packets", packets);
        for (Map.Entry<FlowCounter, Long> counter : counters.entrySet()) {
            json.writeNumberField(nameOf(counter.getKey()), counter.getValue());
        }
        writeReasons(json, "skipped", skipped);
        writeReasons(json, "dropped", dropped);
        json.writeEndObject();
    }

    private static void writeReasons(JsonGenerator json, String name, Map<? extends Enum<?>, Long> counts)
            throws IOException {
        json.writeObjectFieldStart(name);
        for (Map.Entry<? extends Enum<?>, Long> count : counts.entrySet()) {
            if (count.getValue() > 0) {
                json.writeNumberField(nameOf(count.getKey()), count.getValue());
            }
        }
        json.writeEndObject();
    }
}
