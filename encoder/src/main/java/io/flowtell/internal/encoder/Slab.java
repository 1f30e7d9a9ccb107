package io.flowtell.internal.encoder;

import static io.flowtell.internal.ringbuffer.FlowHash.SHARDS;
import static org.agrona.UnsafeApi.copyMemory;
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
    private int capacity;
    private int extent;
    private int firstFree;
    private int evictionCursor;

    /** Told of each cell whose content has been copied to another. */
    interface Mover {
        void onMoved(int from, int to);
    }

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

    /** A bit for each cell in use of the page at this position, which must be below the {@link #extent}. */
    int cellsInUse(int position) {
        int first = cellAt(position);
        int inUse = 0;
        for (int i = Math.min(PAGE_CELLS, extent - position) - 1; i >= 0; i--) {
            inUse = inUse << 1 | (isInUse(first + i) ? 1 : 0);
        }
        return inUse;
    }

    /** How many cells are in use. It reads them all. */
    int count() {
        int count = 0;
        for (int position = 0; position < extent; position += PAGE_CELLS) {
            count += Integer.bitCount(cellsInUse(position));
        }
        return count;
    }

    /** The position of the page that has gone longest without being asked for. The slab must not be empty. */
    int nextPageInTurn() {
        int position = evictionCursor < extent ? evictionCursor : 0;
        evictionCursor = position + PAGE_CELLS;
        return position;
    }

    /**
     * Changes the capacity, and moves the cells that lie beyond it.
     *
     * @param newCapacity a multiple of {@link #PAGE_CELLS}, at least the {@link #count} and at most the first capacity
     */
    void limit(int newCapacity, Mover mover) {
        if (extent > newCapacity) {
            firstFree = NONE;
            for (int position = 0; position < newCapacity; position += PAGE_CELLS) {
                linkFreeCells(position);
            }
            for (int position = newCapacity; position < extent; position += PAGE_CELLS) {
                moveCells(position, mover);
            }
            extent = newCapacity;
        }
        capacity = newCapacity;
    }

    private void linkFreeCells(int position) {
        for (int left = ~cellsInUse(position); left != 0; left &= left - 1) {
            free(cellAt(position + Integer.numberOfTrailingZeros(left)));
        }
    }

    private void moveCells(int position, Mover mover) {
        for (int left = cellsInUse(position); left != 0; left &= left - 1) {
            int from = cellAt(position + Integer.numberOfTrailingZeros(left));
            int to = allocate();
            copyMemory(address(from), address(to), cellBytes);
            mover.onMoved(from, to);
        }
    }
}
