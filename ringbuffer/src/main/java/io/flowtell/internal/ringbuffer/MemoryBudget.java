package io.flowtell.internal.ringbuffer;

import org.agrona.BitUtil;
import org.agrona.UnsafeApi;

/**
 * The off-heap memory of one pipeline: a single reservation, handed out at set-up and released as a whole. The system
 * backs a page only once it is touched, so a small input stays small under a large budget. One thread allocates and closes.
 */
public final class MemoryBudget implements AutoCloseable {
    /** Two cache lines, since processors fetch them in pairs. */
    private static final long ALIGNMENT = 128;

    private final long capacity;
    private long reservation;
    private long used;

    public MemoryBudget(long capacityBytes) {
        capacity = capacityBytes;
        reservation = UnsafeApi.allocateMemory(capacityBytes);
        used = BitUtil.align(reservation, ALIGNMENT) - reservation;
    }

    /** Returns the address of uninitialised memory, valid until {@link #close}. */
    public long allocate(long bytes) {
        if (bytes > remaining()) {
            throw new IllegalStateException("the memory budget of " + capacity + " bytes is used up");
        }
        long address = reservation + used;
        used += BitUtil.align(bytes, ALIGNMENT);
        return address;
    }

    /** The most that one more call of {@link #allocate} can have. */
    public long remaining() {
        return capacity - used;
    }

    /** Has the system back a range now, which can take milliseconds. It changes no byte, even while other threads write. */
    public void touch(long start, long end) {
        long pageBytes = UnsafeApi.pageSize();
        for (long address = BitUtil.align(start, pageBytes); address < end; address += pageBytes) {
            UnsafeApi.getAndAddInt(null, address, 0);
        }
    }

    /** As {@link #touch}, for all that has been handed out. */
    public void touchAllocated() {
        touch(reservation, reservation + used);
    }

    /** Gives the system the pages of a range that no thread uses. The addresses stay valid, but lose what they held. */
    public void release(long start, long end) {
        Pages.release(start, end);
    }

    /** How much of the reservation the system backs now. */
    public long residentBytes() {
        return Pages.residentBytes(reservation, reservation + capacity);
    }

    /** Every thread that uses the memory must have stopped. */
    @Override
    public void close() {
        UnsafeApi.freeMemory(reservation);
        reservation = 0;
        used = capacity;
    }
}
