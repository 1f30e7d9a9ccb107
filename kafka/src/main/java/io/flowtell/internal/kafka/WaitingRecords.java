package io.flowtell.internal.kafka;

import static java.util.Objects.requireNonNull;

import io.flowtell.internal.capture.FlowRecord;
import java.security.SecureRandom;
import java.util.LinkedHashMap;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** The records that await their other direction, oldest first. */
final class WaitingRecords {
    /** About what one takes of the heap, here and in the store. */
    private static final int BYTES_EACH = 520;

    /** Secret, since whoever sends packets chooses the keys. */
    private static final long SEED = new SecureRandom().nextLong();

    private final Ledger<Parcel> ledger;
    private final LinkedHashMap<Direction, Ledger.Entry<Parcel>> waiting = new LinkedHashMap<>();

    private record Direction(long fromHigh, long fromLow, long toHigh, long toLow, int ports, int kind, int exporter) {
        static Direction of(FlowRecord record) {
            return new Direction(
                    record.sourceHigh,
                    record.sourceLow,
                    record.destinationHigh,
                    record.destinationLow,
                    record.sourcePort << Character.SIZE | record.destinationPort,
                    record.protocol << 1 | (record.ipv6 ? 1 : 0),
                    record.exporter);
        }

        Direction reversed() {
            return new Direction(
                    toHigh, toLow, fromHigh, fromLow, Integer.rotateLeft(ports, Character.SIZE), kind, exporter);
        }

        @Override
        public int hashCode() {
            long hosts = Digests.of(Digests.of(Digests.of(Digests.of(SEED, fromHigh), fromLow), toHigh), toLow);
            return Long.hashCode(Digests.of(hosts + kind, (long) exporter << Integer.SIZE ^ ports));
        }
    }

    WaitingRecords(KeyValueStore<Bytes, byte[]> store) {
        ledger = new Ledger<>(store, 'w', Parcel::toBytes);
        ledger.load(Parcel::of).forEach(entry -> waiting.put(Direction.of(entry.value.first()), entry));
    }

    /** None of its flow may be waiting. */
    void add(Parcel parcel) {
        waiting.put(Direction.of(parcel.first()), ledger.add(parcel));
    }

    @Nullable
    Parcel removeSame(FlowRecord record) {
        return remove(Direction.of(record));
    }

    @Nullable
    Parcel removeOpposite(FlowRecord record) {
        return remove(Direction.of(record).reversed());
    }

    /** {@link Long#MAX_VALUE} if none waits. */
    long oldestMs() {
        return waiting.isEmpty()
                ? Long.MAX_VALUE
                : waiting.firstEntry().getValue().value.timeMs();
    }

    Parcel removeOldest() {
        return requireNonNull(remove(waiting.firstEntry().getKey()));
    }

    long bytes() {
        return (long) waiting.size() * BYTES_EACH;
    }

    void save() {
        ledger.save();
    }

    private @Nullable Parcel remove(Direction direction) {
        Ledger.Entry<Parcel> entry = waiting.remove(direction);
        if (entry == null) {
            return null;
        }
        ledger.remove(entry);
        return entry.value;
    }
}
