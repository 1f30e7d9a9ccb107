package io.flowtell.internal.labels;

import static com.google.common.math.LongMath.mean;
import static com.google.common.math.LongMath.saturatedAdd;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.flowtell.internal.tables.TableTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The rows that share a pattern and a shape. Their ranges cut time into spans, each with one answer, so a look-up is a binary
 * search however many rows overlap. Rows are added, then it is sealed, then asked.
 */
final class Timeline {
    /** A stretch of time in which the same rows apply, and what became of the flows that began in it. */
    static final class Span {
        private final long fromNs;

        /** Null if no row applies. */
        final @Nullable Label label;

        /** Whether another row gives another label. */
        final boolean disputed;

        boolean matched;
        boolean conflicted;

        private Span(long fromNs, Set<Label> labels) {
            this.fromNs = fromNs;
            label = labels.isEmpty() ? null : labels.iterator().next();
            disputed = labels.size() > 1;
        }
    }

    private record Change(long atNs, Label label, boolean begins) {}

    private final List<TableRow> rows = new ArrayList<>(1);
    private List<Span> spans = List.of();

    void add(TableRow row) {
        rows.add(row);
    }

    void seal() {
        if (rows.getFirst().timing() == RowShape.Timing.MOMENT) {
            shareOutMoments();
        }
        List<Change> changes = new ArrayList<>();
        for (TableRow row : rows) {
            Label label = row.label();
            if (label != null) {
                changes.add(new Change(row.fromNs(), label, true));
                changes.add(new Change(row.toNs(), label, false));
            }
        }
        // Stable, so an empty range still begins before it ends.
        changes.sort(Comparator.comparingLong(Change::atNs));
        Multiset<Label> open = HashMultiset.create();
        List<Span> cut = new ArrayList<>();
        for (int i = 0; i < changes.size(); i++) {
            Change change = changes.get(i);
            open.setCount(change.label, open.count(change.label) + (change.begins ? 1 : -1));
            if (i + 1 == changes.size() || changes.get(i + 1).atNs != change.atNs) {
                cut.add(new Span(change.atNs, open.elementSet()));
            }
        }
        spans = List.copyOf(cut);
    }

    /** Null if no row with a label applies then. */
    @Nullable
    Span at(long ns) {
        int index = indexAt(ns);
        return index < 0 || spans.get(index).label == null ? null : spans.get(index);
    }

    /** Gives the line of each labelled row, and whether any of its spans passes the test. */
    void forEachRow(Predicate<Span> test, BiConsumer<Integer, Boolean> action) {
        int[] passedBefore = new int[spans.size() + 1];
        for (int i = 0; i < spans.size(); i++) {
            passedBefore[i + 1] = passedBefore[i] + (test.test(spans.get(i)) ? 1 : 0);
        }
        for (TableRow row : rows) {
            if (row.label() != null) {
                action.accept(row.line(), passedBefore[indexAt(row.toNs())] > passedBefore[indexAt(row.fromNs())]);
            }
        }
    }

    /** A row's {@code ts} takes the second on either side of it, but stops half-way to the next row's. */
    private void shareOutMoments() {
        long[] moments = rows.stream().mapToLong(TableRow::momentNs).sorted().toArray();
        int distinct = 0;
        for (long moment : moments) {
            if (distinct == 0 || moments[distinct - 1] != moment) {
                moments[distinct++] = moment;
            }
        }
        for (int i = 0; i < rows.size(); i++) {
            long moment = rows.get(i).momentNs();
            int place = Arrays.binarySearch(moments, 0, distinct, moment);
            rows.set(
                    i,
                    rows.get(i)
                            .within(
                                    saturatedAdd(moment, -TableTime.SECOND_NS),
                                    saturatedAdd(moment, TableTime.SECOND_NS + 1))
                            .within(
                                    place == 0 ? Long.MIN_VALUE : mean(moments[place - 1], moment) + 1,
                                    place + 1 == distinct ? Long.MAX_VALUE : mean(moment, moments[place + 1]) + 1));
        }
    }

    /** Of the last span that begins no later; -1 if there is none. */
    private int indexAt(long ns) {
        int low = 0;
        int high = spans.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (spans.get(middle).fromNs <= ns) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low - 1;
    }
}
