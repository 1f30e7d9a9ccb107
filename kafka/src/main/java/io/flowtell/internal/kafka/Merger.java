package io.flowtell.internal.kafka;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.PriorityQueue;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * Puts the parcels of all source partitions in the order of their times, so that nothing after it depends on which partition was read
 * sooner. They wait in their bundles.
 */
final class Merger {
    private static final int BYTES_BESIDE_BUNDLE = 200;

    private final Marks marks;
    private final Ledger<Bundle> ledger;
    private final Lane[] lanes;

    /** Those that have parcels. Messages of one millisecond go by their records' own times. */
    private final PriorityQueue<Lane> byHead = new PriorityQueue<>(
            Comparator.<Lane>comparingLong(lane -> lane.head().timeMs())
                    .thenComparingLong(lane -> lane.head().first().arrivalNs)
                    .thenComparingInt(lane -> lane.sender));

    private long bytes;

    Merger(KeyValueStore<Bytes, byte[]> store, int senders) {
        marks = new Marks(store, senders);
        ledger = new Ledger<>(store, 'b', Bundle::bytes);
        long[] positions = ledger.note(senders);
        lanes = new Lane[senders];
        Arrays.setAll(lanes, Lane::new);
        for (Ledger.Entry<Bundle> entry : ledger.load(Bundle::new)) {
            queue(entry, (int) positions[entry.value.sender()]);
        }
    }

    void add(Bundle bundle) {
        if (bundle.mostParcels() > 0) {
            // It is kept with the mark before it, since a sender that has restarted may not know what it had promised.
            queue(ledger.add(bundle.withMark(marks.of(bundle.sender()))), Bundle.PARCELS);
        }
        marks.take(bundle);
    }

    Marks marks() {
        return marks;
    }

    long bytes() {
        return bytes;
    }

    /** Whether no parcel can still come before its next. */
    boolean hasDue() {
        return nextTimeMs() < marks.watermarkMs();
    }

    /** No parcel that it has or will get is earlier. */
    long nextTimeMs() {
        return byHead.isEmpty()
                ? marks.watermarkMs()
                : Math.min(byHead.element().head().timeMs(), marks.watermarkMs());
    }

    /** The earliest that it has, due or not. */
    Parcel remove() {
        Lane lane = byHead.remove();
        Parcel parcel = lane.head();
        if (lane.rest.hasRemaining()) {
            lane.readHead();
        } else {
            bytes -= sizeOf(lane.bundles.element());
            ledger.remove(lane.bundles.remove());
            if (lane.bundles.isEmpty()) {
                return parcel;
            }
            lane.open(Bundle.PARCELS);
        }
        byHead.add(lane);
        return parcel;
    }

    void save() {
        marks.save();
        ledger.save();
        ledger.saveNote(
                Arrays.stream(lanes).mapToLong(lane -> lane.headPosition).toArray());
    }

    /** @param position of its next parcel, if it is its sender's first */
    private void queue(Ledger.Entry<Bundle> entry, int position) {
        Lane lane = lanes[entry.value.sender()];
        lane.bundles.add(entry);
        bytes += sizeOf(entry);
        if (lane.bundles.size() == 1) {
            lane.open(position);
            byHead.add(lane);
        }
    }

    private static int sizeOf(Ledger.Entry<Bundle> entry) {
        return entry.value.bytes().length + BYTES_BESIDE_BUNDLE;
    }

    /** One sender's bundles. */
    private static final class Lane {
        final int sender;
        final Deque<Ledger.Entry<Bundle>> bundles = new ArrayDeque<>();
        ByteBuffer rest = ByteBuffer.allocate(0);
        int headPosition;
        private long earliestMs;
        private @Nullable Parcel head;

        Lane(int sender) {
            this.sender = sender;
        }

        Parcel head() {
            return requireNonNull(head);
        }

        void open(int position) {
            rest = bundles.element().value.parcels().position(position);
            earliestMs = bundles.element().value.markMs();
            readHead();
        }

        void readHead() {
            headPosition = rest.position();
            head = Parcel.read(rest, earliestMs);
        }
    }
}
