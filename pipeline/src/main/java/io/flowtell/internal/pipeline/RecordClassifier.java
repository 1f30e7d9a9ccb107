package io.flowtell.internal.pipeline;

import static java.util.Objects.requireNonNull;

import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.encoder.ClientWindows;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FeatureEncoder;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowBatch;
import io.flowtell.internal.encoder.PairedRecords;
import io.flowtell.internal.inference.BatchClassifier;
import io.flowtell.internal.inference.Model;
import java.util.List;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * Labels flows on the caller's thread, for a caller that pairs an exporter's records and orders them itself. It holds no flow past
 * {@link #flush}, and the sink gets them in the order given.
 */
public final class RecordClassifier implements AutoCloseable {
    private static final int ROWS = PipelineSettings.DEFAULT_BATCH_SIZE;

    private final PairedRecords flows;
    private final VerdictSink sink;
    private final @Nullable BatchClassifier classifier;
    private final @Nullable WindowClassifier windows;
    private final FeatureEncoder ownEncoder;
    private final float[][] ownColumns;

    /**
     * @param model its best classifier must read only what flow records have, and must not vote in groups
     * @param windowBytes as {@link ClientWindows} takes; unused unless the model reads windows
     */
    public RecordClassifier(Model model, VerdictNames names, long windowBytes, VerdictSink sink) {
        this.sink = sink;
        Roster roster = new Roster(model, names);
        List<Feature> own =
                model.readsWindows() ? Feature.ofOneFlow(model.best().inputs()) : List.of();
        ownEncoder = new FeatureEncoder(own);
        ownColumns = new float[own.size()][1];
        classifier = model.readsWindows() ? null : roster.newClassifier(0, ROWS);
        windows = model.readsWindows() ? new WindowClassifier(roster, 1, windowBytes, sink) : null;
        flows = new PairedRecords(ROWS, model.best().needs(), model.rules());
    }

    /**
     * Takes a flow. If the model reads windows, a client's flows must come in their {@link ClientWindows.Turn turn}.
     *
     * @param second of the other direction; null if that never came
     */
    public void add(FlowRecord first, @Nullable FlowRecord second) {
        if (windows != null) {
            windows.windows().addAtOnce(encodeAlone(first, second), ownColumns, 0);
            return;
        }
        flows.add(first, second);
        if (flows.isFull()) {
            score();
        }
    }

    /** Only if the model reads windows: see {@link ClientWindows#remember}. */
    public void remember(FlowRecord first, @Nullable FlowRecord second) {
        windows().remember(encodeAlone(first, second), ownColumns, 0);
    }

    /** Only if the model reads windows. */
    public ClientWindows windows() {
        return requireNonNull(windows).windows();
    }

    /** Labels all that it was given, and flushes the sink. */
    public void flush() {
        if (windows != null) {
            windows.catchUpOneBatch();
        } else if (flows.batch().size() > 0) {
            score();
        }
        sink.flush();
    }

    @Override
    public void close() {
        CloseHelper.closeAll(flows, windows);
    }

    /** The flow is valid until the next call. */
    private Flow encodeAlone(FlowRecord first, @Nullable FlowRecord second) {
        flows.clear();
        flows.add(first, second);
        ownEncoder.encode(flows.batch(), ownColumns);
        return flows.batch().flow(0);
    }

    private void score() {
        FlowBatch batch = flows.batch();
        requireNonNull(classifier).classify(batch);
        for (int row = 0; row < batch.size(); row++) {
            sink.onWholeRecord(batch.flow(row), sink.countsTraffic());
        }
        flows.clear();
    }
}
