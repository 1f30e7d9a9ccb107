package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowBatch;
import io.flowtell.internal.encoder.FlowListener;
import io.flowtell.internal.inference.BatchClassifier;
import java.util.List;
import java.util.Map;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** Has one worker's batches labelled, and passes the flows to its sink. */
final class FlowClassifier implements FlowListener, AutoCloseable {
    static final Timer UNTIMED = (_, _, _) -> {};

    /** Told how long a batch took to encode and score, and whether it was a scorer's first, which sets it up. */
    interface Timer {
        void onScored(int rows, long ns, boolean first);
    }

    final VerdictNames names;

    private final VerdictSink sink;
    private final @Nullable GroupVoting voting;
    private final @Nullable WindowClassifier windows;
    private final Timer timer;

    private final Tally verdicts = new Tally();
    private Roster roster;
    private int classifier;
    private int batchSize;
    private @Nullable BatchClassifier current;
    private boolean unflushed;

    /**
     * @param classifier its place among the model's
     * @param windowBytes see {@link WindowClassifier#share}
     * @param windowThreads see {@link WindowScoring}
     */
    FlowClassifier(
            Roster roster,
            int classifier,
            int batchSize,
            long windowBytes,
            int windowThreads,
            VerdictSink sink,
            Timer timer) {
        this.roster = roster;
        names = roster.names;
        this.classifier = classifier;
        this.batchSize = batchSize;
        voting = roster.newVoting(sink);
        this.sink = voting == null ? sink : voting;
        this.timer = timer;
        windows = windowBytes == 0
                ? null
                : new WindowClassifier(
                        roster,
                        Math.max(batchSize, PipelineSettings.DEFAULT_BATCH_SIZE),
                        windowBytes,
                        windowThreads,
                        VerdictSink.all(List.of(sink, new Counter())));
    }

    /** Applies from the next batch. The old scorer's memory is given up now, and the new one's taken then. */
    void use(Roster newRoster, int newClassifier, int newBatchSize) {
        roster = newRoster;
        classifier = newClassifier;
        batchSize = newBatchSize;
        current = null;
        if (windows != null) {
            windows.use(newRoster);
        }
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
        return windows == null && sink.countsTraffic();
    }

    @Override
    public void onTraffic(int label, long packets, long bytes) {
        sink.onTraffic(label, packets, bytes);
    }

    @Override
    public void onBatch(FlowBatch batch) {
        if (windows != null) {
            windows.add(batch);
            return;
        }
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
        if (windows == null) {
            unflushed = true;
            sink.onRecord(flow);
        }
    }

    @Override
    public void onRecordsBefore(long clockNs) {
        if (windows != null) {
            windows.onRecordsBefore(clockNs);
        }
    }

    @Override
    public void onRecordsOver() {
        if (voting != null) {
            voting.release();
        }
        if (windows != null) {
            windows.endCapture();
        }
    }

    @Override
    public void onPause() {
        catchUpOneBatch();
        unflushed = false;
        sink.flush();
    }

    /** For a worker with time to spare: labels some of the windows that are due. False if none is. */
    boolean catchUpOneBatch() {
        return windows != null && windows.catchUpOneBatch();
    }

    long shortWindows() {
        return windows == null ? 0 : windows.windows().shortened();
    }

    /** Its worker must have stopped. */
    @Override
    public void close() {
        CloseHelper.close(windows);
    }

    /** As {@link #onPause}, if the sink has had anything since. */
    void flushNews() {
        if ((voting != null && voting.releaseIfDue()) || unflushed) {
            onPause();
        }
    }

    private final class Counter implements VerdictSink {
        @Override
        public void onVerdict(Flow flow) {
            unflushed = true;
            verdicts.add(flow.classifier(), 1);
        }
    }
}
