package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.ClientWindows;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FeatureEncoder;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowBatch;
import io.flowtell.internal.encoder.RowFlows;
import io.flowtell.internal.inference.BatchClassifier;
import io.flowtell.internal.inference.Model;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Labels ended records by their {@link ClientWindows}, and passes them to a sink in the order of their ends. It belongs to one
 * thread.
 */
public final class WindowClassifier implements AutoCloseable {
    /** The windows get this part of a pipeline's memory. */
    private static final int SHARE_DIVISOR = 3;

    /** A few milliseconds of scoring, for which a live worker can leave its ring alone. */
    private static final int MOST_ROWS = 64;

    private final List<Feature> ofOneFlow;
    private final float[][] ownColumns;
    private final ClientWindows windows;
    private final RowFlows flows = new RowFlows(MOST_ROWS);
    private final VerdictSink sink;
    private final boolean countsTraffic;

    private BatchClassifier classifier;
    private @Nullable FeatureEncoder encoder;
    private int rows;

    /** For batches of up to so many flows. */
    public WindowClassifier(Roster roster, int capacity, long memoryBytes, VerdictSink sink) {

        List<Feature> inputs = roster.model.best().inputs();
        ofOneFlow = Feature.ofOneFlow(inputs);
        ownColumns = new float[ofOneFlow.size()][capacity];
        classifier = roster.newClassifier(0, MOST_ROWS);
        this.sink = sink;

        countsTraffic = sink.countsTraffic();
        windows = new ClientWindows(inputs, memoryBytes, this::onWindow);
    }

    /** What the windows of this model take of a budget; 0 if it reads none. */
    public static long share(Model model, long budgetBytes) {
        return model.readsWindows() ? Math.max(ClientWindows.LEAST_BYTES, budgetBytes / SHARE_DIVISOR) : 0;
    }

    /** The least budget of which so much is left beside the {@link #share}. */
    static long leastBudget(Model model, long restBytes) {
        return restBytes + share(model, Math.ceilDiv(restBytes * SHARE_DIVISOR, SHARE_DIVISOR - 1));
    }

    /** For a caller that has flows with their features already. */
    public ClientWindows windows() {
        return windows;
    }

    /** Labels all that it holds, and forgets every client. */
    public void endCapture() {
        windows.endCapture();
        score();
    }

    @Override
    public void close() {
        flows.close();
        windows.close();
    }

    /** The model must read the same features. */
    void use(Roster roster) {
        score();
        classifier = roster.newClassifier(0, MOST_ROWS);
    }

    void add(FlowBatch batch) {
        if (encoder == null) {
            encoder = new FeatureEncoder(ofOneFlow);
        }
        encoder.encode(batch, ownColumns);
        for (int row = 0; row < batch.size(); row++) {
            windows.add(batch.flow(row), ownColumns, row);
        }
    }

    void onRecordsBefore(long clockNs) {
        windows.onRecordsBefore(clockNs);
    }

    /** Labels a batch of the flows that are due, however few; false if none was. */
    boolean catchUpOneBatch() {
        boolean any = windows.release(MOST_ROWS - rows) > 0 || rows > 0;
        score();
        return any;
    }

    private void onWindow(Flow flow, float[] window) {
        float[][] columns = classifier.columns();
        for (int feature = 0; feature < window.length; feature++) {
            columns[feature][rows] = window[feature];
        }
        flows.copy(rows, flow);
        if (++rows == MOST_ROWS) {
            score();
        }
    }

    private void score() {
        int scored = rows;
        if (scored == 0) {
            return;
        }
        rows = 0;
        classifier.score(scored);
        for (int row = 0; row < scored; row++) {
            classifier.decide(row, flows.flow(row));
            sink.onWholeRecord(flows.flow(row), countsTraffic);
        }
    }
}
