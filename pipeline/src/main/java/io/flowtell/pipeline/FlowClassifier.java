package io.flowtell.pipeline;

import io.flowtell.encoder.Flow;
import io.flowtell.encoder.FlowBatch;
import io.flowtell.encoder.FlowListener;
import io.flowtell.inference.BatchClassifier;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Has one worker's batches labelled, and passes the flows to its sink. */
final class FlowClassifier implements FlowListener {
    static final Timer UNTIMED = (_, _, _) -> {};

    /** Told how long a batch took to encode and score, and whether it was a scorer's first, which sets it up. */
    interface Timer {
        void onScored(int rows, long ns, boolean first);
    }

    final VerdictNames names;

    private final VerdictSink sink;
    private final @Nullable GroupVoting voting;
    private final Timer timer;

    private final Tally verdicts = new Tally();
    private Roster roster;
    private int classifier;
    private int batchSize;
    private @Nullable BatchClassifier current;
    private boolean unflushed;

    /** @param classifier its place among the model's */
    FlowClassifier(Roster roster, int classifier, int batchSize, VerdictSink sink, Timer timer) {
        this.roster = roster;
        names = roster.names;
        this.classifier = classifier;
        this.batchSize = batchSize;
        voting = roster.newVoting(sink);
        this.sink = voting == null ? sink : voting;
        this.timer = timer;
    }

    /** Applies from the next batch. The old scorer's memory is given up now, and the new one's taken then. */
    void use(Roster newRoster, int newClassifier, int newBatchSize) {
        roster = newRoster;
        classifier = newClassifier;
        batchSize = newBatchSize;
        current = null;
    }

    /** Adds to the count of each classifier, by name. Any thread may call it. */
    void addVerdictCounts(Map<String, Long> counts) {
        List<String> classifiers = names.classifiers();
        for (int i = 0; i < classifiers.size(); i++) {
            counts.put(classifiers.get(i), counts.getOrDefault(classifiers.get(i), 0L) + verdicts.get(i));
        }
    }

    @Override
    public boolean countsTraffic() {
        return sink.countsTraffic();
    }

    @Override
    public void onTraffic(int label, long packets, long bytes) {
        sink.onTraffic(label, packets, bytes);
    }

    @Override
    public void onBatch(FlowBatch batch) {
        long startNs = System.nanoTime();
        boolean first = current == null;
        if (current == null) {
            current = roster.newClassifier(classifier, batchSize);
        }
        current.classify(batch);
        timer.onScored(batch.size(), System.nanoTime() - startNs, first);
        unflushed = true;
        for (int row = 0; row < batch.size(); row++) {
            Flow flow = batch.flow(row);
            sink.onVerdict(flow);
            verdicts.add(flow.classifier(), 1);
        }
    }

    @Override
    public void onRecord(Flow flow) {
        unflushed = true;
        sink.onRecord(flow);
    }

    @Override
    public void onRecordsOver() {
        if (voting != null) {
            voting.release();
        }
    }

    @Override
    public void onPause() {
        unflushed = false;
        sink.flush();
    }

    /** As {@link #onPause}, if the sink has had anything since. */
    void flushNews() {
        if ((voting != null && voting.releaseIfDue()) || unflushed) {
            onPause();
        }
    }
}
