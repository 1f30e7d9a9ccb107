package io.flowtell.internal.kafka;

import static java.util.Objects.requireNonNull;

import io.flowtell.internal.encoder.ClientWindows;
import io.flowtell.internal.encoder.ClientWindows.Turn;
import io.flowtell.internal.encoder.FlowCounter;
import io.flowtell.internal.pipeline.RecordClassifier;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.PriorityQueue;
import java.util.TreeMap;
import org.agrona.CloseHelper;
import org.apache.kafka.streams.processor.api.Record;

/** Holds each flow of some clients until none can come that has an earlier {@link Turn}, and labels it by its window. */
final class WindowStage implements Stage {
    static final String STORE = "clients";

    /** A span, and a second by which a message's time may differ from its record's. */
    private static final long HOLD_MS =
            Duration.ofNanos(Turn.SPAN_NS).plusSeconds(1).toMillis();

    /** About what a held flow takes of the heap, here and in the store. */
    private static final int BYTES_EACH = 750;

    private final Application application;
    private final Task task;
    private final long kindBytes;
    private final Turns turns;
    private final Marks marks;
    private final Ledger<Parcel> ledger;
    private final RecordClassifier classifier;
    private final HistoryLog history;
    private final NavigableMap<Place, Ledger.Entry<Parcel>> byTurn =
            new TreeMap<>(Comparator.comparing(Place::turn).thenComparingLong(Place::number));

    /** Also has flows that were labelled for the sake of a later one of their client. */
    private final PriorityQueue<Held> byTime = new PriorityQueue<>(Comparator.comparingLong(Held::timeMs));

    private long shortened;

    private record Place(Turn turn, long number) {}

    private record Held(Turn turn, Ledger.Entry<Parcel> entry) {
        long timeMs() {
            return entry.value.timeMs();
        }
    }

    WindowStage(Application application, Task task) {
        this.application = application;
        this.task = task;
        kindBytes = application.bytesForEachKind();
        turns = new Turns(application.model());
        marks = new Marks(task.store(STORE), application.partitions());
        ledger = new Ledger<>(task.store(STORE), 'f', Parcel::toBytes);
        ledger.load(Parcel::of).forEach(this::hold);
        // The histories get a third, and the rest stays untouched. Their size is fixed, and one instance may get every
        // partition.
        classifier = application.newClassifier(
                task, Math.max(ClientWindows.LEAST_BYTES, 2 * kindBytes / application.partitions()));
        history = new HistoryLog(task.store(STORE), classifier);
    }

    @Override
    public void take(Record<byte[], byte[]> message) {
        Bundle bundle = new Bundle(message.value());
        for (ByteBuffer in = bundle.parcels(); in.hasRemaining(); ) {
            hold(ledger.add(Parcel.read(in, 0)));
        }
        marks.take(bundle);
        steps(2 * bundle.mostParcels());
    }

    @Override
    public boolean step() {
        Held oldest = byTime.peek();
        if (oldest == null) {
            return false;
        }
        boolean due = oldest.timeMs() + HOLD_MS < marks.watermarkMs();
        if (oldest.entry().isRemoved()) {
            byTime.remove();
        } else if (due || (long) byTime.size() * BYTES_EACH > task.share().of(kindBytes)) {
            application.counts().add(FlowCounter.SHORT_WINDOWS, due ? 0 : 1);
            label(requireNonNull(
                    byTurn.remove(byTurn.ceilingKey(new Place(oldest.turn().clientsFirst(), 0)))));
        } else {
            return false;
        }
        return true;
    }

    @Override
    public void save() {
        classifier.flush();
        marks.save();
        ledger.save();
        history.save();
        application.counts().add(FlowCounter.SHORT_WINDOWS, classifier.windows().shortened() - shortened);
        shortened = classifier.windows().shortened();
    }

    @Override
    public void close() {
        CloseHelper.closeAll(turns, classifier);
    }

    private void hold(Ledger.Entry<Parcel> entry) {
        Turn turn = turns.of(entry.value);
        byTurn.put(new Place(turn, entry.number), entry);
        byTime.add(new Held(turn, entry));
    }

    private void label(Ledger.Entry<Parcel> entry) {
        ledger.remove(entry);
        history.add(entry.value);
        classifier.add(entry.value.first(), entry.value.second());
    }
}
