package io.flowtell.online;

import static io.flowtell.online.Pool.NONE;

import io.flowtell.inference.Ballot;
import io.flowtell.inference.SharingTree;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;

/** The weights of the labels at one tree's leaves: a linked list for each leaf, with the heaviest label first. */
final class LabelCounts {
    static final int INTS = 3;

    private static final int NEXT = 0;
    private static final int LABEL = 1;
    private static final int WEIGHT = 2;

    final Pool pool;

    private final int memory;

    /** @param memory the sum at which a list's weights are halved */
    LabelCounts(int capacity, int memory) {
        pool = new Pool(INTS, capacity);
        this.memory = memory;
    }

    int heaviest(int list) {
        return list == NONE ? OnlineLearner.NO_LABEL : pool.cells[list + LABEL];
    }

    /** Returns the list, which is new if it was empty. With no room left, a new label takes over the weight of the lightest. */
    int add(int list, int label, int weight) {
        int[] cells = pool.cells;
        int entry = NONE;
        int last = NONE;
        int total = weight;
        for (int at = list; at != NONE; at = cells[at + NEXT]) {
            entry = cells[at + LABEL] == label ? at : entry;
            total += cells[at + WEIGHT];
            last = at;
        }
        if (entry == NONE) {
            entry = pool.room() > 0 ? append(last) : lightest(list);
            if (entry == NONE) {
                return NONE;
            }
            cells = pool.cells;
            cells[entry + LABEL] = label;
        }
        cells[entry + WEIGHT] += weight;
        int head = list == NONE ? entry : list;
        promote(head, entry);
        if (total >= memory) {
            halve(head);
        }
        return head;
    }

    /** Returns what is left of the list. */
    int remove(int list, int label) {
        if (list == NONE) {
            return NONE;
        }
        int[] cells = pool.cells;
        int rest = remove(cells[list + NEXT], label);
        if (cells[list + LABEL] == label) {
            pool.release(list);
            return rest;
        }
        cells[list + NEXT] = rest;
        if (rest != NONE) {
            promote(list, rest);
        }
        return list;
    }

    /** Adds one list to another, and releases it. */
    int merge(int list, int other) {
        int merged = list;
        for (int at = other; at != NONE; ) {
            int label = pool.cells[at + LABEL];
            int weight = pool.cells[at + WEIGHT];
            at = releaseFirst(at);
            merged = add(merged, label, weight);
        }
        return merged;
    }

    void release(int list) {
        for (int at = list; at != NONE; ) {
            at = releaseFirst(at);
        }
    }

    /** Shares a tree's say among the labels, by their weights. */
    void vote(int list, float say, Ballot ballot) {
        int[] cells = pool.cells;
        float unit = unit(list, say);
        for (int at = list; at != NONE; at = cells[at + NEXT]) {
            ballot.add(cells[at + LABEL], unit * cells[at + WEIGHT]);
        }
    }

    /** Hands over the votes that {@link #vote} casts. */
    void copyVotes(int list, float say, SharingTree.Builder copy) {
        int[] cells = pool.cells;
        float unit = unit(list, say);
        for (int at = list; at != NONE; at = cells[at + NEXT]) {
            copy.addVote(cells[at + LABEL], unit * cells[at + WEIGHT]);
        }
    }

    void write(int list, DataOutputStream out) throws IOException {
        for (int at = list; at != NONE; at = pool.cells[at + NEXT]) {
            out.writeInt(pool.cells[at + WEIGHT]);
            out.writeInt(pool.cells[at + LABEL]);
        }
        out.writeInt(0);
    }

    int read(ByteBuffer in) {
        BitSet seen = new BitSet();
        int list = NONE;
        int last = NONE;
        for (int weight; (weight = Checked.readInt(in, 0, Histograms.MAX_WEIGHT + memory)) > 0; ) {
            int label = Checked.readLabel(in);
            Checked.require(!seen.get(label));
            seen.set(label);
            last = append(last);
            pool.cells[last + LABEL] = label;
            pool.cells[last + WEIGHT] = weight;
            list = list == NONE ? last : list;
            promote(list, last);
        }
        return list;
    }

    /** The vote for a weight of 1. The 1 that is added makes a leaf that has seen little say less. */
    private float unit(int list, float say) {
        int[] cells = pool.cells;
        int total = 1;
        for (int at = list; at != NONE; at = cells[at + NEXT]) {
            total += cells[at + WEIGHT];
        }
        return say / total;
    }

    private int releaseFirst(int list) {
        int rest = pool.cells[list + NEXT];
        pool.release(list);
        return rest;
    }

    private int append(int last) {
        int entry = pool.take();
        if (last != NONE) {
            pool.cells[last + NEXT] = entry;
        }
        return entry;
    }

    private int lightest(int list) {
        int[] cells = pool.cells;
        int lightest = list;
        for (int at = list; at != NONE; at = cells[at + NEXT]) {
            lightest = cells[at + WEIGHT] <= cells[lightest + WEIGHT] ? at : lightest;
        }
        return lightest;
    }

    /** Swaps an entry with the first if it is heavier, or as heavy with a lower label, which is how a {@link Ballot} settles ties. */
    private void promote(int list, int entry) {
        int[] cells = pool.cells;
        int lead = cells[entry + WEIGHT] - cells[list + WEIGHT];
        if (lead > 0 || (lead == 0 && cells[entry + LABEL] < cells[list + LABEL])) {
            for (int part = LABEL; part <= WEIGHT; part++) {
                int held = cells[list + part];
                cells[list + part] = cells[entry + part];
                cells[entry + part] = held;
            }
        }
    }

    /** Labels that are left without weight go. The first is rounded up, so that it stays ahead. */
    private void halve(int list) {
        int[] cells = pool.cells;
        cells[list + WEIGHT] = cells[list + WEIGHT] / 2 + 1;
        for (int before = list, at; (at = cells[before + NEXT]) != NONE; ) {
            cells[at + WEIGHT] /= 2;
            if (cells[at + WEIGHT] == 0) {
                cells[before + NEXT] = releaseFirst(at);
            } else {
                before = at;
            }
        }
    }
}
