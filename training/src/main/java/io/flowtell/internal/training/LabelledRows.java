package io.flowtell.internal.training;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FlowRules;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/** Reads labelled files as one stream of rows, in bounded memory. */
public final class LabelledRows {
    /** Takes each row, in the stream's order. */
    public interface Receiver {
        void onRow(LabelledRow row) throws IOException;
    }

    /** Bounds the rows of a capture that wait for their turn. Past it, the earliest goes on at once. */
    private static final int MOST_HELD_VALUES = 1 << 22;

    /** Flow records may agree in all that {@link LabelledRow#ORDER} reads. */
    private static final Comparator<LabelledRow> ORDER = LabelledRow.ORDER
            .thenComparing(LabelledRow::values, Arrays::compare)
            .thenComparing(LabelledRow::label);

    private final Receiver receiver;
    private final int[] collectedColumn;
    private final int mostHeld;
    private final Queue<LabelledRow> held = new PriorityQueue<>(ORDER);
    private int currentCapture;
    private long opaque;

    private LabelledRows(Receiver receiver, int[] collectedColumn, int mostHeld) {
        this.receiver = receiver;
        this.collectedColumn = collectedColumn;
        this.mostHeld = mostHeld;
    }

    /**
     * Gives file after file: a table's rows as they stand, and a capture's flows by their start. Opaque flows make no rows, and
     * a warning counts them.
     *
     * @param columns what each row's values are
     */
    public static LabelCounts read(
            LabelledData data, List<Feature> columns, FlowRules rules, Receiver receiver, Progress progress)
            throws IOException {
        List<Feature> collected = ExampleCollector.columns(columns);
        LabelledRows rows = new LabelledRows(
                receiver,
                columns.stream().mapToInt(collected::indexOf).toArray(),
                data instanceof LabelledTables ? 0 : MOST_HELD_VALUES / Math.max(16, columns.size()));
        try {
            LabelCounts counts = ExampleCollector.collect(data, collected, rules, rows::onFlow, progress);
            rows.releaseAllBut(0);
            if (rows.opaque > 0) {
                progress.onWarning(
                        "skipped " + rows.opaque + " opaque flows, whose headers say nothing of an application");
            }
            return counts;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private void onFlow(int capture, String label, FlowFacts facts, Values values) {
        if (capture != currentCapture) {
            releaseAllBut(0);
            currentCapture = capture;
        }
        if (facts.opaque()) {
            opaque++;
            return;
        }
        float[] row = new float[collectedColumn.length];
        for (int column = 0; column < row.length; column++) {
            row[column] = values.get(collectedColumn[column]);
        }
        held.add(LabelledRow.of(label, facts, row));
        releaseAllBut(mostHeld);
    }

    private void releaseAllBut(int kept) {
        try {
            while (held.size() > kept) {
                receiver.onRow(held.remove());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
