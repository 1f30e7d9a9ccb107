package io.flowtell.internal.training;

import static java.util.Objects.requireNonNull;

import io.flowtell.internal.encoder.ClientWindows;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.tables.FeatureTable;
import io.flowtell.internal.tables.SequenceRows;
import java.io.IOException;
import java.util.List;
import org.agrona.collections.Int2ObjectHashMap;

/** Gives the labelled rows of one table their windows. Rows without a label are part of those, as they are when a model serves. */
final class TableWindows implements AutoCloseable {
    private record Row(String label, FlowFacts facts) {}

    private final int file;
    private final ExampleCollector.Receiver receiver;
    private final SequenceRows flows;
    private final StepNumbers numbers;
    private final ClientWindows windows;
    private final float[][] own;
    private final Int2ObjectHashMap<Row> waiting = new Int2ObjectHashMap<>();
    private int rows;

    TableWindows(
            List<Feature> columns, boolean rowOrder, long memoryBytes, int file, ExampleCollector.Receiver receiver) {
        this.file = file;
        this.receiver = receiver;
        own = new float[Feature.ofOneFlow(columns).size() + 1][1];
        numbers = new StepNumbers(columns);
        flows = new SequenceRows(rowOrder);
        windows = new ClientWindows(numbers.features(), memoryBytes, this::onWindow);
    }

    /** Takes the current row. Its flow carries its number in place of a verdict. */
    void add(FeatureTable table, FlowFacts facts, float[] values) throws IOException {
        for (int i = 0; i < values.length; i++) {
            own[i][0] = values[i];
        }
        numbers.number(own, 0);
        Flow flow = flows.flowOf(table);
        flow.decide(rows & Character.MAX_VALUE, 0, rows >>> Character.SIZE);
        waiting.put(rows++, new Row(table.label(), facts));
        flows.add(flow, own, windows);
    }

    void finish(Progress progress) {
        windows.endCapture();
        ExampleCollector.warnIfShortened(windows, progress);
    }

    @Override
    public void close() {
        flows.close();
        windows.close();
    }

    private void onWindow(Flow flow, float[] window) {
        Row row = requireNonNull(waiting.remove(flow.classifier() << Character.SIZE | flow.label()));
        if (!row.label.isEmpty()) {
            receiver.onFlow(file, row.label, row.facts, numbers.values(window));
        }
    }
}
