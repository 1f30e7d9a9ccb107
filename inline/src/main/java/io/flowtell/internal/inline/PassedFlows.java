package io.flowtell.internal.inline;

import io.flowtell.internal.encoder.Flow;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Remembers flows without a handshake that were let through. If the kernel forgets such a connection, it comes back in
 * mid-stream and looks new. This is a table of fixed size by hash, in which a flow that sent only a few packets does not
 * displace a busier one. Thread-safe.
 */
final class PassedFlows {
    private static final int SLOTS = 1 << 20;

    /** In an entry's lowest bit; the rest is a fingerprint. */
    private static final int BUSY = 1;

    private final long seed = ThreadLocalRandom.current().nextLong();
    private final AtomicIntegerArray entries = new AtomicIntegerArray(SLOTS);

    void add(Flow flow) {
        long hash = hash(flow);
        int busy = flow.wasReadyByPacket() ? BUSY : 0;
        if (busy >= (entries.getOpaque(slot(hash)) & BUSY)) {
            entries.setOpaque(slot(hash), ((int) hash & ~BUSY) | busy);
        }
    }

    boolean contains(Flow flow) {
        long hash = hash(flow);
        return (entries.getOpaque(slot(hash)) | BUSY) == ((int) hash | BUSY);
    }

    /** A flow's sides are in the same order whichever is taken for the client. */
    private long hash(Flow flow) {
        long hash = mix(seed, flow.protocol());
        for (int side = 0; side < 2; side++) {
            hash = mix(mix(mix(hash, flow.addressHigh(side)), flow.addressLow(side)), flow.port(side));
        }
        return hash;
    }

    private static long mix(long hash, long value) {
        long mixed = (hash ^ value) * 0x9E3779B97F4A7C15L;
        return mixed ^ (mixed >>> Integer.SIZE);
    }

    private static int slot(long hash) {
        return (int) (hash >>> Integer.SIZE) & (SLOTS - 1);
    }
}
