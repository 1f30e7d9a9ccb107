package io.flowtell.internal.ringbuffer;

import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.capture.Packet;
import java.util.SplittableRandom;

/**
 * Hashes both directions of a flow alike. The seed is secret, so senders cannot aim their flows at one shard or one
 * run of table slots. The low bits choose the shard and the high bits the slot.
 */
public final class FlowHash {
    /** Fixed, so that a flow's shard does not depend on the number of workers. */
    public static final int SHARDS = 64;

    private final long highSecret;
    private final long lowSecret;
    private final long endpointsSecret;
    private final long tupleSecret;

    public FlowHash(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        highSecret = random.nextLong();
        lowSecret = random.nextLong();
        endpointsSecret = random.nextLong();
        tupleSecret = random.nextLong();
    }

    public static int shard(int hash) {
        return hash & (SHARDS - 1);
    }

    int of(Packet packet, long tuple) {
        return of(
                host(packet.sourceHigh(), packet.sourceLow()) + host(packet.destinationHigh(), packet.destinationLow()),
                tuple);
    }

    int of(FlowRecord record, long tuple) {
        return of(
                host(record.sourceHigh, record.sourceLow) + host(record.destinationHigh, record.destinationLow), tuple);
    }

    private long host(long high, long low) {
        return fold(high ^ highSecret, low ^ lowSecret);
    }

    private int of(long endpoints, long tuple) {
        long hash = fold(endpoints ^ endpointsSecret, tuple ^ tupleSecret);
        return (int) (((hash ^ hash >>> 32) * 0x9E3779B97F4A7C15L) >>> 32);
    }

    private static long fold(long a, long b) {
        return a * b ^ Math.multiplyHigh(a, b);
    }
}
