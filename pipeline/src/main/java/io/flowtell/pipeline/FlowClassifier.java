package io.flowtell.pipeline;

import io.flowtell.encoder.Flow;
import io.flowtell.encoder.FlowBatch;
import io.flowtell.encoder.FlowListener;
import io.flowtell.inference.BatchClassifier;
import io.flowtell.inference.Model;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Has one worker's batches labelled, and passes the flows to its sink. */
final class FlowClassifier implements FlowListener {
    static final Timer UNTIMED = (_, _, _) -> {};

    /** Told how long a batch took to encode and score, and whether it was a scorer's first, which sets it up. */
    interface Timer {
        void onScored(int rows, long ns, boolean first);
    }

    private final Model model;
    private final VerdictSink sink;
    private final Timer timer;
    private final long[] verdicts;
    private int classifier;
    private int batchSize;
    private @Nullable BatchClassifier current;
    private boolean unflushed;

    /** @param classifier its place among the model's */
    FlowClassifier(Model model, int classifier, int batchSize, VerdictSink sink, Timer timer) {
        this.model = model;
        this.classifier = classifier;
        this.batchSize = batchSize;
        this.sink = sink;
        this.timer = timer;
        verdicts = new long[model.classifiers().size()];
    }

    /** Applies from the next batch. The old scorer's memory is given up now, and the new one's taken then. */
    void use(int newClassifier, int newBatchSize) {
        classifier = newClassifier;
        batchSize = newBatchSize;
        current = null;
    }

    /** Adds to the count of each classifier, by name. */
    void addVerdictCounts(Map<String, Long> counts) {
        for (int i = 0; i < verdicts.length; i++) {
            String name = model.classifiers().get(i).name();
            counts.put(name, counts.getOrDefault(name, 0L) + verdicts[i]);
        }
    }

    @Override
    public void onBatch(FlowBatch batch) {
        long startNs = System.nanoTime();
        boolean first = current == null;
        if (current == null) {
            current = new BatchClassifier(model, classifier, batchSize);
        }
        current.classify(batch);
        timer.onScored(batch.size(), System.nanoTime() - startNs, first);
        verdicts[classifier] += batch.size();
        unflushed = true;
        for (int row = 0; row < batch.size(); row++) {
            sink.onVerdict(batch.flow(row));
        }
    }

    @Override
    public void onRecord(Flow flow) {
        unflushed = true;
        sink.onRecord(flow);
    }

    @Override
    public void onPause() {
        unflushed = false;
        sink.flush();
    }

    /** As {@link #onPause}, if the sink has had anything since. */
    void flushNews() {
        if (unflushed) {
            onPause();
        }
    }
}
