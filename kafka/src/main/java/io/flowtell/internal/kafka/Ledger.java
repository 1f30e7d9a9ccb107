package io.flowtell.internal.kafka;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * Keeps a task's things of one kind in its changelogged store, in the order of their coming. It writes only before a commit, so what
 * comes and goes between two costs nothing. A key is the version (1), the kind (1) and a number (8); number 0 is a note.
 */
final class Ledger<T> {
    /** Stands for one value, whatever that equals. */
    static final class Entry<T> {
        final long number;
        final T value;
        private boolean stored;
        private boolean removed;

        private Entry(long number, T value) {
            this.number = number;
            this.value = value;
        }

        boolean isRemoved() {
            return removed;
        }
    }

    private static final int KEY_BYTES = 2 + Long.BYTES;
    private static final long NOTE = 0;

    private final KeyValueStore<Bytes, byte[]> store;
    private final byte kind;
    private final Function<T, byte[]> encoder;
    private final List<Entry<T>> changed = new ArrayList<>();
    private long latest = NOTE;

    Ledger(KeyValueStore<Bytes, byte[]> store, char kind, Function<T, byte[]> encoder) {
        this.store = store;
        this.kind = (byte) kind;
        this.encoder = encoder;
    }

    /** What was there at the last commit, oldest first. It must come before any {@link #add}. */
    List<Entry<T>> load(Function<byte[], T> decoder) {
        List<Entry<T>> entries = new ArrayList<>();
        try (KeyValueIterator<Bytes, byte[]> all = store.all()) {
            while (all.hasNext()) {
                KeyValue<Bytes, byte[]> stored = all.next();
                byte[] key = stored.key.get();
                Bundle.checkVersion(key);
                long number = ByteBuffer.wrap(key).getLong(2);
                if (key[1] == kind && number != NOTE) {
                    latest = number;
                    entries.add(new Entry<>(number, decoder.apply(stored.value)));
                    entries.getLast().stored = true;
                }
            }
        }
        return entries;
    }

    Entry<T> add(T value) {
        Entry<T> entry = new Entry<>(++latest, value);
        changed.add(entry);
        return entry;
    }

    void remove(Entry<T> entry) {
        entry.removed = true;
        if (entry.stored) {
            changed.add(entry);
        }
    }

    void save() {
        for (Entry<T> entry : changed) {
            if (!entry.removed) {
                store.put(key(entry.number), encoder.apply(entry.value));
                entry.stored = true;
            } else if (entry.stored) {
                store.put(key(entry.number), null);
            }
        }
        changed.clear();
    }

    /** Zeros if none was saved. */
    long[] note(int length) {
        long[] note = new long[length];
        byte[] stored = store.get(key(NOTE));
        if (stored != null) {
            ByteBuffer.wrap(stored).asLongBuffer().get(note);
        }
        return note;
    }

    void saveNote(long[] note) {
        ByteBuffer bytes = ByteBuffer.allocate(note.length * Long.BYTES);
        bytes.asLongBuffer().put(note);
        if (!Arrays.equals(bytes.array(), store.get(key(NOTE)))) {
            store.put(key(NOTE), bytes.array());
        }
    }

    private Bytes key(long number) {
        return Bytes.wrap(ByteBuffer.allocate(KEY_BYTES)
                .put(Bundle.VERSION)
                .put(kind)
                .putLong(number)
                .array());
    }
}
