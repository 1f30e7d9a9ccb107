package io.flowtell.internal.kafka;

import static java.util.Objects.requireNonNull;

import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowCounter;
import io.flowtell.internal.pipeline.Statistics;
import io.flowtell.internal.pipeline.VerdictSink;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** What the tasks of one instance have done. Thread-safe. */
final class Counts implements VerdictSink {
    private final Map<FlowCounter, LongAdder> flows = adders(FlowCounter.class);
    private final Map<ExportCounter, LongAdder> records = adders(ExportCounter.class);

    void add(FlowCounter counter, long amount) {
        requireNonNull(flows.get(counter)).add(amount);
    }

    void add(ExportCounter counter) {
        requireNonNull(records.get(counter)).increment();
    }

    @Override
    public void onRecord(Flow flow) {
        add(FlowCounter.VERDICTS, 1);
        add(FlowCounter.FLOW_PACKETS, flow.packets());
    }

    /** A record may be read here and labelled elsewhere, so flows and packets are those of this instance's verdicts. */
    Statistics statistics(String classifier) {
        Map<FlowCounter, Long> counters = sums(flows);
        long verdicts = counters.getOrDefault(FlowCounter.VERDICTS, 0L);
        counters.put(FlowCounter.FLOWS, verdicts);
        return new Statistics(
                counters.getOrDefault(FlowCounter.FLOW_PACKETS, 0L),
                counters,
                Map.of(),
                Map.of(),
                sums(records),
                Map.of(),
                Map.of(classifier, verdicts),
                0,
                Map.of(),
                Map.of());
    }

    private static <K extends Enum<K>> Map<K, LongAdder> adders(Class<K> type) {
        Map<K, LongAdder> adders = new EnumMap<>(type);
        for (K counter : type.getEnumConstants()) {
            adders.put(counter, new LongAdder());
        }
        return adders;
    }

    private static <K> Map<K, Long> sums(Map<K, LongAdder> adders) {
        Map<K, Long> sums = new LinkedHashMap<>();
        adders.forEach((counter, adder) -> sums.put(counter, adder.sum()));
        return sums;
    }
}
