package io.flowtell.internal.kafka;

import java.util.Arrays;
import java.util.BitSet;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;

/** How far each sender of {@link Bundle}s has come. */
final class Marks {
    private final Ledger<?> ledger;
    private final long[] marksMs;
    private long watermarkMs;

    Marks(KeyValueStore<Bytes, byte[]> store, int senders) {
        ledger = new Ledger<>(store, 'm', (byte[] nothing) -> nothing);
        marksMs = ledger.note(senders);
        watermarkMs = earliest();
    }

    long of(int sender) {
        return marksMs[sender];
    }

    /** Every parcel with an earlier time has come. */
    long watermarkMs() {
        return watermarkMs;
    }

    void take(Bundle bundle) {
        marksMs[bundle.sender()] = Math.max(marksMs[bundle.sender()], bundle.markMs());
        watermarkMs = earliest();
    }

    /** The senders that the watermark is not waiting for. */
    BitSet ahead() {
        BitSet ahead = new BitSet();
        for (int sender = 0; sender < marksMs.length; sender++) {
            ahead.set(sender, marksMs[sender] > watermarkMs);
        }
        return ahead;
    }

    void save() {
        ledger.saveNote(marksMs);
    }

    private long earliest() {
        return Arrays.stream(marksMs).min().orElseThrow();
    }
}
