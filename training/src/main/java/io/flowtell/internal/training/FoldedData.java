package io.flowtell.internal.training;

import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FlowRules;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Flows whose labels a {@link ClassMap} turns into classes. */
record FoldedData(LabelledData data, ClassMap classes) implements LabelledData {
    /** Names from traffic may be countless. */
    private static final int MOST_UNLISTED = 1000;

    @Override
    public List<CaptureInput> inputs() {
        return data.inputs();
    }

    @Override
    public List<String> declaredLabels() {
        return data.declaredLabels().stream().map(classes::classOf).distinct().toList();
    }

    @Override
    public boolean rowOrder() {
        return data.rowOrder();
    }

    @Override
    public boolean byNames() {
        return data.byNames();
    }

    /** Warns of what looks like a misspelling, on either side. */
    LabelCounts collect(List<Feature> columns, FlowRules rules, ExampleCollector.Receiver receiver, Progress progress)
            throws IOException {
        Set<String> unmet = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        unmet.addAll(classes.labels());
        Set<String> unlisted = new TreeSet<>();
        LabelCounts counts = ExampleCollector.collect(
                data,
                columns,
                rules,
                (capture, label, facts, values) -> {
                    unmet.remove(label);
                    if (!classes.names(label) && !classes.coversAll() && unlisted.size() < MOST_UNLISTED) {
                        unlisted.add(label);
                    }
                    receiver.onFlow(capture, classes.classOf(label), facts, values);
                },
                progress);
        warn(progress, " names labels that no flow has: ", unmet);
        warn(progress, " lacks these labels, which stay as they are: ", unlisted);
        return counts;
    }

    private void warn(Progress progress, String text, Set<String> labels) {
        if (!labels.isEmpty()) {
            progress.onWarning(classes.file() + text + Shortcuts.list(List.copyOf(labels)));
        }
    }
}
