package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowBatch;
import io.flowtell.internal.encoder.FlowListener;
import io.flowtell.internal.encoder.RecordStatistics;
import io.flowtell.internal.encoder.Statistic;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes one worker's rows of a {@link StatisticsExport}. It allocates only when the label changes. */
final class StatisticsWriter implements FlowListener {
    /** What CICFlowMeter writes in its last column. */
    private static final String CIC_NO_LABEL = "NeedManualLabel";

    /** More than any row needs beside its label. */
    private static final int FIXED_ROW_BYTES = 4096;

    private final boolean cic;
    private final Statistic[] statistics;
    private final StatisticsExport.@Nullable Labels labels;
    private final Consumer<ByteBuffer> output;
    private TextBuffer text;
    private int roomForRowEnd;
    private @Nullable String label;
    private TextBuffer.Literal rowEnd;

    /** @param output takes whole rows, and must have consumed them when it returns */
    StatisticsWriter(
            StatisticsExport.Layout layout, StatisticsExport.@Nullable Labels labels, Consumer<ByteBuffer> output) {
        cic = layout == StatisticsExport.Layout.CIC;
        statistics = layout.statistics.toArray(new Statistic[0]);
        this.labels = labels;
        this.output = output;
        rowEnd = rowEnd(null);
        roomForRowEnd = rowEnd.length();
        text = new TextBuffer(FIXED_ROW_BYTES + roomForRowEnd, output);
    }

    @Override
    public void onBatch(FlowBatch batch) {
        for (int row = 0; row < batch.size(); row++) {
            Flow flow = batch.flow(row);
            flow.decide(0, 0, 0);
            if (labels != null) {
                useLabel(labels.of(flow));
            }
            putIdentity(flow);
            putStatistics(batch.statistics(row));
            text.put(rowEnd).endRow();
        }
    }

    @Override
    public void onRecord(Flow flow) {
        // Its row came with its batch.
    }

    @Override
    public void onPause() {
        text.flush();
    }

    private void putIdentity(Flow flow) {
        int client = flow.client();
        int server = flow.server();
        if (cic) {
            text.putAddress(flow, client).put('-').putAddress(flow, server).put('-');
            text.putNumber(flow.port(client))
                    .put('-')
                    .putNumber(flow.port(server))
                    .put('-')
                    .putNumber(flow.protocol());
        } else {
            text.putTimestamp(flow.firstTimestampNs());
        }
        text.put(',').putAddress(flow, client).put(',').putNumber(flow.port(client));
        text.put(',').putAddress(flow, server).put(',').putNumber(flow.port(server));
        text.put(',').putNumber(flow.protocol());
        if (cic) {
            text.put(',').putTimestamp(flow.firstTimestampNs());
        }
    }

    private void putStatistics(RecordStatistics record) {
        for (Statistic statistic : statistics) {
            text.put(',').putDecimal(record.get(statistic));
        }
    }

    private void useLabel(@Nullable String next) {
        if (Objects.equals(next, label)) {
            return;
        }
        label = next;
        rowEnd = rowEnd(next);
        if (rowEnd.length() > roomForRowEnd) {
            text.flush();
            roomForRowEnd = 2 * rowEnd.length();
            text = new TextBuffer(FIXED_ROW_BYTES + roomForRowEnd, output);
        }
    }

    private TextBuffer.Literal rowEnd(@Nullable String name) {
        if (!cic && labels == null) {
            return new TextBuffer.Literal("\n");
        }
        String absent = cic ? CIC_NO_LABEL : "";
        return new TextBuffer.Literal("," + (name == null ? absent : VerdictFormat.CSV.text(name)) + "\n");
    }
}
