package io.flowtell.internal.kafka;

/** Decides which partition has a host's state, so it must stay as it is from version to version. */
final class Digests {
    private Digests() {}

    static long of(long high, long low) {
        long mixed = (high * 0xD6E8FEB86659FD93L + low) * 0x9E3779B97F4A7C15L;
        return (mixed ^ mixed >>> 32) * 0xD6E8FEB86659FD93L;
    }

    static int partition(long digest, int partitions) {
        return (int) Math.unsignedMultiplyHigh(digest, partitions);
    }
}
