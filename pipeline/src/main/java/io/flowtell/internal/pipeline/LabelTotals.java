package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.Flow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Adds up flows, packets and bytes for each label. */
public final class LabelTotals {
    /** Bytes are whole IP packets. */
    public record Total(String label, long flows, long packets, long bytes) {}

    private final VerdictNames names;
    private final List<Counts> workers = new CopyOnWriteArrayList<>();

    public LabelTotals(VerdictNames names) {
        this.names = names;
    }

    /** A sink for one more worker. */
    public VerdictSink newSink() {
        Counts counts = new Counts(new Tally(), new Tally(), new Tally());
        workers.add(counts);
        return counts;
    }

    /** The labels that some flow got, most bytes first. Any thread may ask; the totals are exact between runs. */
    public List<Total> totals() {
        List<String> labels = names.labels();
        List<Total> totals = new ArrayList<>();
        for (int label = 0; label < labels.size(); label++) {
            long flows = 0;
            long packets = 0;
            long bytes = 0;
            for (Counts counts : workers) {
                flows += counts.flows.get(label);
                packets += counts.packets.get(label);
                bytes += counts.bytes.get(label);
            }
            if (flows > 0 || packets > 0) {
                totals.add(new Total(labels.get(label), flows, packets, bytes));
            }
        }
        totals.sort(Comparator.comparingLong(Total::bytes)
                .thenComparingLong(Total::flows)
                .reversed());
        return totals;
    }

    private record Counts(Tally flows, Tally packets, Tally bytes) implements VerdictSink {
        @Override
        public void onVerdict(Flow flow) {
            flows.add(flow.label(), flow.isContinued() ? 0 : 1);
        }

        @Override
        public boolean countsTraffic() {
            return true;
        }

        @Override
        public void onTraffic(int label, long morePackets, long moreBytes) {
            packets.add(label, morePackets);
            bytes.add(label, moreBytes);
        }
    }
}
