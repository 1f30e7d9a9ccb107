package io.flowtell.encoder;

import static io.flowtell.ringbuffer.FlowHash.SHARDS;
import static org.agrona.UnsafeApi.getInt;
import static org.agrona.UnsafeApi.putInt;

/**
 * One shard's fixed-size off-heap cells. A cell's first four bytes are the slab's: they link free cells.
 *
 * <p>All shards' pages are dealt out in turn from one region, so that the touched part of it stays dense and few huge
 * pages back it. Cells are numbered across the region from 1; 0 means none, and may be read but holds nothing.
 */
final class Slab {
    static final int NONE = 0;
    /** As many as an int has bits, so that one can choose among a page's cells. */
    static final int PAGE_CELLS = Integer.SIZE;

    private static final int IN_USE = -1;

    private final long region;
    private final int cellBytes;
    private final int shard;
    private final int capacity;
    private int extent;
    private int firstFree;
    private int evictionCursor;

    /** @param capacity a multiple of {@link #PAGE_CELLS} */
    Slab(long region, int cellBytes, int shard, int capacity) {
        this.region = region;
        this.cellBytes = cellBytes;
        this.shard = shard;
        this.capacity = capacity;
    }

    static long regionBytes(int cellBytes, int capacity) {
        return ((long) capacity * SHARDS + 1) * cellBytes;
    }

    long address(int cell) {
        return region + (long) cell * cellBytes;
    }

    boolean isFull() {
        return firstFree == NONE && extent == capacity;
    }

    /** What {@link #allocate} will return next; some other cell if the slab is full. */
    int nextCell() {
        return firstFree != NONE ? firstFree : cellAt(Math.min(extent, capacity - 1));
    }

    /** The slab must not be full. */
    int allocate() {
        int cell = firstFree;
        if (cell == NONE) {
            cell = cellAt(extent++);
        } else {
            firstFree = getInt(address(cell));
        }
        putInt(address(cell), IN_USE);
        return cell;
    }

    void free(int cell) {
        putInt(address(cell), firstFree);
        firstFree = cell;
    }

    void clear() {
        extent = 0;
        firstFree = NONE;
        evictionCursor = 0;
    }

    /** Every cell in use is {@link #cellAt} a position below this. */
    int extent() {
        return extent;
    }

    int cellAt(int position) {
        return 1 + ((position & -PAGE_CELLS) * SHARDS) + shard * PAGE_CELLS + (position & (PAGE_CELLS - 1));
    }

    boolean isInUse(int cell) {
        return getInt(address(cell)) == IN_USE;
    }

    /** The first of {@link #PAGE_CELLS} consecutive cells: the page that has gone longest without being asked for. */
    int nextPageInTurn() {
        int position = evictionCursor;
        evictionCursor = (position + PAGE_CELLS) % capacity;
        return cellAt(position);
    }
}
