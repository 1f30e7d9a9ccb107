package io.flowtell.internal.ringbuffer;

/**
 * A run of {@link HeaderRecord}s: the unit that crosses from the capture thread to a worker, since handing over single
 * packets would cost more than the work on them. It belongs to whichever of the two holds its ring slot.
 */
public final class HeaderBlock {
    /** What the worker must do after the block's records. */
    public enum Then {
        CONTINUE,
        /** The source is waiting for input: decide and write what is ready. */
        PAUSE,
        /** The capture is over: end every flow. */
        END_FLOWS,
        /** Later blocks share the shards out differently: give them up, and wait until every other worker has. */
        HAND_OVER
    }

    private final long address;
    private final int recordBytes;
    private final int capacity;
    private int count;
    private long clockNs;
    private Then then = Then.CONTINUE;

    HeaderBlock(long address, int blockBytes, int recordBytes) {
        this.address = address;
        this.recordBytes = recordBytes;
        this.capacity = blockBytes / recordBytes;
    }

    public int count() {
        return count;
    }

    /** The address of a record. */
    public long record(int index) {
        return address + (long) index * recordBytes;
    }

    /** The packet clock when the block was published. No record of a later block is earlier. */
    public long clockNs() {
        return clockNs;
    }

    public Then then() {
        return then;
    }

    int capacity() {
        return capacity;
    }

    void seal(int count, long clockNs, Then then) {
        this.count = count;
        this.clockNs = clockNs;
        this.then = then;
    }
}
