package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.ClientWindows;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FeatureEncoder;
import io.flowtell.internal.encoder.FlowBatch;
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

    private final List<Feature> ofOneFlow;
    private final float[][] ownColumns;
    private final ClientWindows windows;
    private final WindowScoring scoring;
    private @Nullable FeatureEncoder encoder;

    /** For batches of up to so many flows, which the caller's thread scores. */
    public WindowClassifier(Roster roster, int capacity, long memoryBytes, VerdictSink sink) {
        this(roster, capacity, memoryBytes, 0, sink);
    }

    /** With threads of its own to score, if there are 2 or more. */
    WindowClassifier(Roster roster, int capacity, long memoryBytes, int threads, VerdictSink sink) {

        List<Feature> inputs = roster.model.best().inputs();
        ofOneFlow = Feature.ofOneFlow(inputs);
        ownColumns = new float[ofOneFlow.size()][capacity];
        scoring = new WindowScoring(roster, threads, sink);
        windows = new ClientWindows(inputs, memoryBytes, scoring::add);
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
        scoring.finish();
    }

    @Override
    public void close() {
        scoring.close();
        windows.close();
    }

    /** The model must read the same features. */
    void use(Roster roster) {
        scoring.use(roster);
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
        boolean any = windows.release(WindowScoring.BATCH_ROWS - scoring.openRows()) > 0 || scoring.openRows() > 0;
        scoring.finish();
        return any;
    }
}
