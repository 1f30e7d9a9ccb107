package io.flowtell.training;

import io.flowtell.encoder.Feature;
import io.flowtell.encoder.FeatureEncoder;
import io.flowtell.encoder.Field;
import io.flowtell.encoder.Flow;
import io.flowtell.encoder.FlowBatch;
import io.flowtell.encoder.FlowListener;
import io.flowtell.encoder.FlowRules;
import io.flowtell.encoder.PacketNeeds;
import io.flowtell.pipeline.Pipeline;
import io.flowtell.pipeline.PipelineSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Gathers examples through the same decoder, flow table and encoder that serve a model. */
final class ExampleCollector implements FlowListener {
    private final LabelledCaptures data;
    private final List<Feature> columns;
    private final int numberColumns;
    private final FeatureEncoder encoder;
    private final float[][] encoded;
    private final List<Example> examples = new ArrayList<>();
    private int capture;

    private ExampleCollector(LabelledCaptures data, List<Feature> features) {
        this.data = data;
        columns = features.stream()
                .distinct()
                .sorted(Comparator.comparing(ExampleCollector::isBit))
                .toList();
        numberColumns =
                (int) columns.stream().filter(feature -> !isBit(feature)).count();
        encoder = new FeatureEncoder(columns);
        encoded = new float[columns.size()][PipelineSettings.DEFAULT_BATCH_SIZE];
    }

    static Dataset collect(LabelledCaptures data, List<Feature> features, FlowRules rules, Progress progress)
            throws IOException {
        ExampleCollector collector = new ExampleCollector(data, features);
        PipelineSettings settings = PipelineSettings.defaults().withWorkers(0);
        try (Pipeline pipeline = new Pipeline(settings, rules, PacketNeeds.of(features), () -> collector)) {
            data.replayEach(pipeline, index -> collector.capture = index, progress);
        }
        collector.examples.sort(Example.ORDER);
        return new Dataset(data.labels(), collector.columns, collector.examples);
    }

    @Override
    public void onBatch(FlowBatch batch) {
        encoder.encode(batch, encoded);
        int label = data.captures().get(capture).label();
        for (int row = 0; row < batch.size(); row++) {
            Flow flow = batch.flow(row);
            flow.decide(label, 1, 0);
            if (!flow.isOpaque()) {
                examples.add(example(flow, row));
            }
        }
    }

    @Override
    public void onRecord(Flow flow) {
        // An early model learns nothing from how a flow ends.
    }

    private Example example(Flow flow, int row) {
        float[] numbers = new float[numberColumns];
        byte[] bits = new byte[columns.size() - numberColumns];
        for (int column = 0; column < numberColumns; column++) {
            numbers[column] = encoded[column][row];
        }
        for (int bit = 0; bit < bits.length; bit++) {
            bits[bit] = (byte) encoded[numberColumns + bit][row];
        }
        return new Example(capture, flow.label(), flow.firstTimestampNs(), flow.isPartial(), numbers, bits);
    }

    private static boolean isBit(Feature feature) {
        return feature.field().scope() == Field.Scope.HEADER;
    }
}
