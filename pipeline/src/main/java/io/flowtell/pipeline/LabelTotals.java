package io.flowtell.pipeline;

import io.flowtell.encoder.Flow;
import io.flowtell.inference.Model;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Adds up flows, packets and bytes for each label. */
public final class LabelTotals {
    /** Bytes are whole IP packets. */
    public record Total(String label, long flows, long packets, long bytes) {}

    private final List<String> labels;
    private final List<Counts> workers = new ArrayList<>();

    public LabelTotals(Model model) {
        labels = model.verdictLabels();
    }

    /** A sink for one more worker. */
    public VerdictSink newSink() {
        Counts counts = new Counts(labels.size());
        workers.add(counts);
        return counts;
    }

    /** The labels that some flow got, most bytes first. Call it between replays. */
    public List<Total> totals() {
        List<Total> totals = new ArrayList<>();
        for (int label = 0; label < labels.size(); label++) {
            long flows = 0;
            long packets = 0;
            long bytes = 0;
            for (Counts counts : workers) {
                flows += counts.flows[label];
                packets += counts.packets[label];
                bytes += counts.bytes[label];
            }
            if (flows > 0) {
                totals.add(new Total(labels.get(label), flows, packets, bytes));
            }
        }
        totals.sort(Comparator.comparingLong(Total::bytes).reversed());
        return totals;
    }

    private static final class Counts implements VerdictSink {
        private final long[] flows;
        private final long[] packets;
        private final long[] bytes;

        Counts(int labels) {
            flows = new long[labels];
            packets = new long[labels];
            bytes = new long[labels];
        }

        @Override
        public void onRecord(Flow flow) {
            flows[flow.label()] += flow.isContinued() ? 0 : 1;
            packets[flow.label()] += flow.packets();
            bytes[flow.label()] += flow.bytes();
        }
    }
}
