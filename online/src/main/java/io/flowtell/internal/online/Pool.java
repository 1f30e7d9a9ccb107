package io.flowtell.internal.online;

import java.util.Arrays;

/**
 * Records of a fixed number of ints, in one array that grows up to a limit. A record is named by its offset. Nothing may depend
 * on which offset a record gets, since a learner that is read back gets others.
 */
final class Pool {
    /** No record has this offset. */
    static final int NONE = 0;

    private static final int FIRST = 1;

    /** Replaced by {@link #take}. */
    int[] cells = new int[FIRST];

    private final int stride;
    private final int capacity;
    private int used;
    private int end = FIRST;
    private int firstFree = NONE;

    Pool(int stride, int capacity) {
        this.stride = stride;
        this.capacity = capacity;
    }

    int used() {
        return used;
    }

    int room() {
        return capacity - used;
    }

    long bytes() {
        return (long) cells.length * Integer.BYTES;
    }

    /** A record of zeros. Learners ask for {@link #room} first, so only damaged state can need more than there is. */
    int take() {
        Checked.require(used < capacity);
        used++;
        int record = firstFree;
        if (record == NONE) {
            record = end;
            end += stride;
            if (end > cells.length) {
                cells = Arrays.copyOf(cells, Math.min(2 * end, FIRST + capacity * stride));
            }
        } else {
            firstFree = cells[record];
        }
        Arrays.fill(cells, record, record + stride, 0);
        return record;
    }

    /** Overwrites the record's first int. */
    void release(int record) {
        cells[record] = firstFree;
        firstFree = record;
        used--;
    }

    void clear() {
        used = 0;
        end = FIRST;
        firstFree = NONE;
    }
}
