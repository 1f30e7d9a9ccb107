package io.flowtell.internal.kafka;

import java.nio.ByteBuffer;

/**
 * A message of a repartition topic: the {@link Parcel}s that one task has for another. Kafka spends more on a message than we do on a
 * record, so there are many in one.
 *
 * <pre>
 * 0 version (1)   1 the sender's partition (4)   5 its mark (8)   13 parcels
 * </pre>
 *
 * <p>A mark promises that no later parcel of the sender has an earlier time.
 */
final class Bundle {
    /** Also that of the stores' entries. */
    static final byte VERSION = 1;

    static final int PARCELS = 13;

    private static final int SENDER = 1;
    private static final int MARK = 5;

    private final byte[] bytes;

    Bundle(byte[] bytes) {
        checkVersion(bytes);
        this.bytes = bytes;
    }

    static void checkVersion(byte[] versioned) {
        if (versioned[0] != VERSION) {
            throw new Refusal(
                    "the application's topics were written by a later Flowtell; run that one, or set another application.id in --kafka-config");
        }
    }

    /** @param parcels from 0 to its position */
    static Bundle of(int sender, long markMs, ByteBuffer parcels) {
        return new Bundle(ByteBuffer.allocate(PARCELS + parcels.position())
                .put(VERSION)
                .putInt(sender)
                .putLong(markMs)
                .put(PARCELS, parcels, 0, parcels.position())
                .array());
    }

    byte[] bytes() {
        return bytes;
    }

    int sender() {
        return ByteBuffer.wrap(bytes).getInt(SENDER);
    }

    long markMs() {
        return ByteBuffer.wrap(bytes).getLong(MARK);
    }

    Bundle withMark(long markMs) {
        return new Bundle(ByteBuffer.wrap(bytes.clone()).putLong(MARK, markMs).array());
    }

    ByteBuffer parcels() {
        return ByteBuffer.wrap(bytes).position(PARCELS);
    }

    int mostParcels() {
        return (bytes.length - PARCELS) / Parcel.LEAST_BYTES;
    }
}
