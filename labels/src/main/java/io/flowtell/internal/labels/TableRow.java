package io.flowtell.internal.labels;

import org.jspecify.annotations.Nullable;

/**
 * A row of a label table, apart from its {@link FlowPattern}.
 *
 * @param label null if it labels nothing; such a row only keeps its flow from a neighbour's {@code ts}
 * @param toNs the first moment after its range
 * @param momentNs its {@code ts}, or {@link #NO_MOMENT}
 */
record TableRow(int line, @Nullable Label label, long fromNs, long toNs, long momentNs) {
    static final long NO_MOMENT = Long.MIN_VALUE;

    RowShape.Timing timing() {
        if (momentNs != NO_MOMENT) {
            return RowShape.Timing.MOMENT;
        }
        return fromNs == Long.MIN_VALUE && toNs == Long.MAX_VALUE ? RowShape.Timing.ALWAYS : RowShape.Timing.RANGE;
    }

    /** With only the part of its range that lies in this one, which may be none. */
    TableRow within(long otherFromNs, long otherToNs) {
        long from = Math.max(fromNs, otherFromNs);
        return new TableRow(line, label, from, Math.max(from, Math.min(toNs, otherToNs)), momentNs);
    }
}
