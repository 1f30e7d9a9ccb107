package io.flowtell.internal.kafka;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.BiConsumer;

/** Gathers a task's parcels into {@link Bundle}s, one for each partition of the next topic. */
final class Outbox {
    private final int sender;
    private final int bundleBytes;
    private final BiConsumer<byte[], byte[]> keyAndValue;
    private final ByteBuffer[] parcels;
    private long markMs;
    private long toldMs;

    Outbox(int sender, int partitions, int bundleBytes, BiConsumer<byte[], byte[]> keyAndValue) {
        this.sender = sender;
        this.bundleBytes = bundleBytes;
        this.keyAndValue = keyAndValue;
        parcels = new ByteBuffer[partitions];
        Arrays.setAll(parcels, _ -> ByteBuffer.allocate(Parcel.MOST_BYTES));
    }

    static int partitionOf(byte[] key) {
        return ByteBuffer.wrap(key).getInt();
    }

    /** Raises the sender's mark, unless it is later already, and returns it. */
    long advance(long timeMs) {
        markMs = Math.max(markMs, timeMs);
        return markMs;
    }

    /** Parcels with one digest meet in one partition. */
    void add(long digest, Parcel parcel) {
        int target = Digests.partition(digest, parcels.length);
        if (parcels[target].remaining() < Parcel.MOST_BYTES) {
            parcels[target] =
                    ByteBuffer.allocate(2 * parcels[target].capacity()).put(parcels[target].flip());
        }
        parcel.write(parcels[target]);
        if (parcels[target].position() >= bundleBytes) {
            send(target);
        }
    }

    /** Sends all parcels, and tells every partition of a new mark. */
    void flush() {
        for (int target = 0; target < parcels.length; target++) {
            if (parcels[target].position() > 0 || markMs > toldMs) {
                send(target);
            }
        }
        toldMs = markMs;
    }

    private void send(int target) {
        keyAndValue.accept(
                ByteBuffer.allocate(Integer.BYTES).putInt(target).array(),
                Bundle.of(sender, markMs, parcels[target]).bytes());
        parcels[target].clear();
    }
}
