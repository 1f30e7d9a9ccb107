package io.flowtell.internal.tables;

import io.flowtell.internal.encoder.ClientWindows;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowCounter;
import io.flowtell.internal.encoder.RowFlows;
import io.flowtell.internal.inference.BatchClassifier;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.GroupVoting;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.Roster;
import io.flowtell.internal.pipeline.Statistics;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictSink;
import io.flowtell.internal.pipeline.WindowClassifier;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Labels the rows of tables with a model's best classifier, and gives them to one sink in their order, as flows. Their numbers
 * are those of the model's own {@link VerdictNames}. It belongs to one thread.
 */
public final class TableReplay implements Closeable {
    private static final int BATCH_ROWS = 256;

    @SuppressWarnings("ArrayRecordComponent") // never compared
    private record Sequences(WindowClassifier classifier, SequenceRows rows, float[][] values) {}

    private final Iterator<Path> files;
    private final List<String> ids;
    private final String classifierName;
    private final BatchClassifier classifier;
    private final VerdictSink sink;
    private final @Nullable GroupVoting voting;
    private final boolean countsTraffic;
    private final Consumer<String> warnings;
    private final RowFlows flows;
    private final @Nullable Sequences sequences;
    private @Nullable FeatureTable table;
    private final Map<String, Long> earlierOddities = new TreeMap<>();
    private int[] columns = {};
    private volatile boolean stopped;
    private long verdicts;
    private long packets;

    /**
     * Opens the first table, and checks that it has the model's features.
     *
     * @param warnings takes what was passed over in each table, at its end
     * @throws IllegalArgumentException if the model reads packets
     */
    public TableReplay(Model model, List<Path> files, VerdictSink sink, Consumer<String> warnings) throws IOException {
        this(model, files, false, PipelineSettings.DEFAULT_MEMORY_BYTES, sink, warnings);
    }

    /**
     * The same, with what matters to a model that reads sequences. Its verdicts come in the order of the flows' ends, and the tables
     * are one stream.
     *
     * @param rowOrder see {@link SequenceRows}
     */
    public TableReplay(
            Model model,
            List<Path> files,
            boolean rowOrder,
            long memoryBytes,
            VerdictSink sink,
            Consumer<String> warnings)
            throws IOException {
        List<Feature> inputs = model.best().inputs();
        if (inputs.stream().anyMatch(feature -> feature.field() != Field.STATISTIC)) {
            throw new IllegalArgumentException(
                    "the model reads packets, which a table does not hold; classify a capture, or give -m a model trained on such a table");
        }
        this.files = List.copyOf(files).iterator();
        Roster roster = new Roster(model, new VerdictNames(model));
        voting = roster.newVoting(sink);
        this.sink = voting == null ? sink : voting;
        this.warnings = warnings;
        ids = Feature.ofOneFlow(inputs).stream().map(Feature::statistic).toList();
        classifierName = model.best().name();
        classifier = roster.newClassifier(0, BATCH_ROWS);
        countsTraffic = this.sink.countsTraffic();
        openNext();
        flows = new RowFlows(BATCH_ROWS);
        sequences = model.readsWindows()
                ? new Sequences(
                        new WindowClassifier(roster, 0, Math.max(ClientWindows.LEAST_BYTES, memoryBytes), sink),
                        new SequenceRows(rowOrder),
                        new float[ids.size()][1])
                : null;
    }

    /**
     * Reads every table to its end. The sink has had, and flushed, every row before an error too.
     *
     * @return false if it was stopped before that
     */
    public boolean replay() throws IOException {
        try {
            try {
                for (FeatureTable open; !stopped && (open = table) != null; ) {
                    replayBatch(open);
                }
                return table == null;
            } finally {
                if (voting != null) {
                    voting.release();
                }
                if (sequences != null) {
                    sequences.classifier.endCapture();
                }
                sink.flush();
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Ends the reading after the present batch. Any thread may call it. */
    public void stop() {
        stopped = true;
    }

    /** So far. Packets are those that the rows count. */
    public Statistics statistics() {
        Map<FlowCounter, Long> counters = new EnumMap<>(FlowCounter.class);
        Arrays.stream(FlowCounter.values()).forEach(counter -> counters.put(counter, 0L));
        counters.putAll(
                Map.of(FlowCounter.FLOWS, verdicts, FlowCounter.VERDICTS, verdicts, FlowCounter.FLOW_PACKETS, packets));
        counters.put(
                FlowCounter.SHORT_WINDOWS,
                sequences == null ? 0 : sequences.classifier.windows().shortened());
        Map<String, Long> oddities = new TreeMap<>(earlierOddities);
        if (table != null) {
            table.addCountsTo(oddities);
        }
        return new Statistics(packets, counters, Map.of(), Map.of(), Map.of(classifierName, verdicts), 0, Map.of())
                .withTable(oddities);
    }

    @Override
    public void close() throws IOException {
        flows.close();
        if (sequences != null) {
            sequences.classifier.close();
            sequences.rows.close();
        }
        closeTable();
    }

    private void replayBatch(FeatureTable open) throws IOException {
        int rows = 0;
        try {
            for (; rows < BATCH_ROWS && open.next(); rows++) {
                if (sequences == null) {
                    take(open, rows);
                } else {
                    addToSequence(open, sequences);
                }
            }
        } finally {
            deliver(sequences == null ? rows : 0);
        }
        if (rows < BATCH_ROWS) {
            open.warnings().forEach(warnings);
            openNext();
        }
    }

    private void take(FeatureTable open, int row) {
        float[][] inputs = classifier.columns();
        for (int input = 0; input < columns.length; input++) {
            inputs[input][row] = open.value(columns[input]);
        }
        Endpoints ends = open.bothWays();
        flows.fill(row, ends.request, ends.replyPackets, ends.replyBytes, ends.lacks);
    }

    private void addToSequence(FeatureTable open, Sequences to) throws IOException {
        for (int input = 0; input < columns.length; input++) {
            to.values[input][0] = open.value(columns[input]);
        }
        Flow flow = to.rows.flowOf(open);
        verdicts++;
        packets += flow.packets();
        to.rows.add(flow, to.values, to.classifier.windows());
    }

    private void deliver(int rows) {
        if (rows > 0) {
            classifier.score(rows);
        }
        for (int row = 0; row < rows; row++) {
            Flow flow = flows.flow(row);
            classifier.decide(row, flow);
            sink.onWholeRecord(flow, countsTraffic);
            verdicts++;
            packets += flow.packets();
        }
    }

    private void openNext() throws IOException {
        closeTable();
        if (files.hasNext()) {
            FeatureTable next = FeatureTable.open(files.next());
            table = next;
            try {
                columns = next.columnsOf(ids);
            } catch (IOException e) {
                closeTable();
                throw e;
            }
        }
    }

    private void closeTable() throws IOException {
        FeatureTable open = table;
        table = null;
        if (open != null) {
            open.addCountsTo(earlierOddities);
            open.close();
        }
    }
}
