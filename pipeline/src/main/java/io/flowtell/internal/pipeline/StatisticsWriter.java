package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowBatch;
import io.flowtell.internal.encoder.FlowListener;
import io.flowtell.internal.encoder.RecordStatistics;
import io.flowtell.internal.encoder.Statistic;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes one worker's rows of a {@link StatisticsExport}. */
final class StatisticsWriter implements FlowListener {
    /** What CICFlowMeter writes in its last column. */
    private static final String CIC_NO_LABEL = "NeedManualLabel";

    private final boolean cic;
    private final Statistic[] statistics;
    private final StatisticsExport.@Nullable Labels labels;
    private final @Nullable String noLabel;
    private final FeatureRows rows;

    /** @param output takes whole rows, and must have consumed them when it returns */
    StatisticsWriter(
            StatisticsExport.Layout layout, StatisticsExport.@Nullable Labels labels, Consumer<ByteBuffer> output) {
        cic = layout == StatisticsExport.Layout.CIC;
        statistics = layout.statistics.toArray(new Statistic[0]);
        this.labels = labels;
        noLabel = cic ? CIC_NO_LABEL : labels == null ? null : "";
        rows = new FeatureRows(statistics.length, output);
    }

    @Override
    public void onBatch(FlowBatch batch) {
        for (int row = 0; row < batch.size(); row++) {
            Flow flow = batch.flow(row);
            flow.decide(0, 0, 0);
            putIdentity(flow);
            putStatistics(batch.statistics(row));
            rows.end();
        }
    }

    @Override
    public void onRecord(Flow flow) {
        // Its row came with its batch.
    }

    @Override
    public void onPause() {
        rows.flush();
    }

    private void putIdentity(Flow flow) {
        String known = labels == null ? null : labels.of(flow);
        String label = known == null ? noLabel : known;
        if (cic) {
            rows.beginAsCic(flow, label);
        } else {
            rows.begin(flow, label);
        }
    }

    private void putStatistics(RecordStatistics record) {
        for (Statistic statistic : statistics) {
            rows.put(record.get(statistic));
        }
    }
}
