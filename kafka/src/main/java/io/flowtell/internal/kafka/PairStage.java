package io.flowtell.internal.kafka;

import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.encoder.ClientWindows;
import io.flowtell.internal.encoder.FlowCounter;
import io.flowtell.internal.pipeline.RecordClassifier;
import org.apache.kafka.streams.processor.api.Record;

/** Pairs the directions of some host pairs' flows, by the rules of a flow table, and has each flow labelled or sent on. */
final class PairStage implements Stage {
    static final String STORE = "pairs";

    /** A parcel is paired, and may later be given up; the third lets a backlog shrink. */
    private static final int STEPS_PER_PARCEL = 3;

    /** The brake goes on early, since bundles that are on their way still come. */
    private static final int BRAKE_DIVISOR = 4;

    private final Application application;
    private final Task task;
    private final long kindBytes;
    private final long idleNs;
    private final long idleMs;
    private final Merger merger;
    private final WaitingRecords waiting;
    private final Next next;
    private long latestArrivalNs;

    /** What takes the flows. */
    interface Next extends AutoCloseable {
        void take(Parcel flow);

        /** No later flow has an earlier time than the mark. */
        void flush(long markMs);

        @Override
        void close();
    }

    PairStage(Application application, Task task) {
        this.application = application;
        this.task = task;
        kindBytes = application.bytesForEachKind();
        idleNs = application.model().rules().otherIdle().toNanos();
        idleMs = application.model().rules().otherIdle().toMillis();
        merger = new Merger(task.store(STORE), application.partitions());
        waiting = new WaitingRecords(task.store(STORE));
        next = application.model().readsWindows()
                ? new ByClient(application, task)
                : new Labelling(application.newClassifier(task, 0));
    }

    @Override
    public void take(Record<byte[], byte[]> message) {
        Bundle bundle = new Bundle(message.value());
        merger.add(bundle);
        steps(STEPS_PER_PARCEL * bundle.mostParcels());
        setBrake();
    }

    @Override
    public boolean step() {
        long room = task.share().of(kindBytes);
        if (waiting.oldestMs() < merger.nextTimeMs() - idleMs) {
            next.take(waiting.removeOldest());
        } else if (waiting.bytes() > room) {
            Parcel oldest = waiting.removeOldest();
            // In a backlog that was written faster than it happened, its own time may be up already.
            application.counts().add(FlowCounter.EVICTED, latestArrivalNs - oldest.first().arrivalNs > idleNs ? 0 : 1);
            next.take(oldest);
        } else if (merger.hasDue()) {
            pair(merger.remove());
        } else if (merger.bytes() > room) {
            application.counts().add(FlowCounter.DECIDED_EARLY, 1);
            pair(merger.remove());
        } else {
            return false;
        }
        return true;
    }

    @Override
    public void save() {
        next.flush(Math.min(merger.nextTimeMs(), waiting.oldestMs()));
        merger.save();
        waiting.save();
        setBrake();
    }

    @Override
    public void close() {
        application.brake().release(this);
        next.close();
    }

    private void pair(Parcel parcel) {
        if (parcel.whole()) {
            next.take(parcel);
            return;
        }
        FlowRecord record = parcel.first();
        latestArrivalNs = record.arrivalNs;
        Parcel earlier = waiting.removeSame(record);
        if (earlier == null) {
            earlier = waiting.removeOpposite(record);
            if (earlier != null && Math.abs(record.arrivalNs - earlier.first().arrivalNs) <= idleNs) {
                next.take(new Parcel(parcel.timeMs(), earlier.first(), record, true));
                return;
            }
        }
        if (earlier != null) {
            next.take(earlier);
        }
        waiting.add(parcel);
    }

    private void setBrake() {
        if (merger.bytes() > task.share().of(kindBytes) / BRAKE_DIVISOR) {
            application.brake().hold(this, merger.marks().ahead());
        } else {
            application.brake().release(this);
        }
    }

    private record Labelling(RecordClassifier classifier) implements Next {
        @Override
        public void take(Parcel flow) {
            classifier.add(flow.first(), flow.second());
        }

        @Override
        public void flush(long markMs) {
            classifier.flush();
        }

        @Override
        public void close() {
            classifier.close();
        }
    }

    private static final class ByClient implements Next {
        /** Small, since a network can take a millisecond for each flow in it. */
        private static final int BUNDLE_BYTES = 2000;

        private final Turns turns;
        private final Outbox outbox;

        ByClient(Application application, Task task) {
            turns = new Turns(application.model());
            outbox = new Outbox(task.partition(), application.partitions(), BUNDLE_BYTES, task::forward);
        }

        @Override
        public void take(Parcel flow) {
            ClientWindows.Turn turn = turns.of(flow);
            outbox.add(Digests.of(turn.clientHigh(), turn.clientLow()), flow);
        }

        @Override
        public void flush(long markMs) {
            outbox.advance(markMs);
            outbox.flush();
        }

        @Override
        public void close() {
            turns.close();
        }
    }
}
