package io.flowtell.internal.pipeline;

/** An ordered set of small numbers, with constant time for every operation. */
final class Lineup {
    static final int NONE = -1;

    private final int[] before;
    private final int[] behind;
    private int first = NONE;
    private int last = NONE;
    private int size;

    /** For the numbers below the capacity. */
    Lineup(int capacity) {
        before = new int[capacity];
        behind = new int[capacity];
    }

    /** {@link #NONE} if it is empty. */
    int first() {
        return first;
    }

    int size() {
        return size;
    }

    void append(int member) {
        join(last, member);
        join(member, NONE);
        size++;
    }

    void remove(int member) {
        join(before[member], behind[member]);
        size--;
    }

    private void join(int front, int back) {
        if (front == NONE) {
            first = back;
        } else {
            behind[front] = back;
        }
        if (back == NONE) {
            last = front;
        } else {
            before[back] = front;
        }
    }
}
