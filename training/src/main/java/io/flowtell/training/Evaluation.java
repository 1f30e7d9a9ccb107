package io.flowtell.training;

import com.fasterxml.jackson.core.JsonGenerator;
import io.flowtell.encoder.Flow;
import io.flowtell.inference.Model;
import io.flowtell.pipeline.Pipeline;
import io.flowtell.pipeline.PipelineSettings;
import io.flowtell.pipeline.VerdictSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How a model's verdicts compare with the labels of captures. An unknown verdict counts as wrong.
 *
 * @param longFlows those of {@link #LONG_FLOW_PACKETS} or more packets, as the literature reports
 */
public record Evaluation(ConfusionMatrix allFlows, ConfusionMatrix longFlows) {
    public static final int LONG_FLOW_PACKETS = 3;

    /** Classifies the captures exactly as serving does. */
    public static Evaluation of(Model model, LabelledCaptures data, Progress progress) throws IOException {
        List<String> labels = new ArrayList<>(model.verdictLabels());
        int[] actualOfLabel = new int[data.labels().size()];
        for (int i = 0; i < actualOfLabel.length; i++) {
            String name = data.labels().get(i);
            actualOfLabel[i] = IntStream.range(0, labels.size())
                    .filter(known -> labels.get(known).equalsIgnoreCase(name))
                    .findFirst()
                    .orElse(labels.size());
            if (actualOfLabel[i] == labels.size()) {
                labels.add(name);
                progress.onWarning("the model has no label " + name + ", so all those flows count as wrong");
            }
        }
        Evaluation evaluation = new Evaluation(new ConfusionMatrix(labels), new ConfusionMatrix(labels));
        Tally tally = new Tally(evaluation);
        try (Pipeline pipeline =
                Pipeline.classifying(model, PipelineSettings.defaults().withWorkers(0), () -> tally)) {
            data.replayEach(
                    pipeline,
                    capture -> tally.actual =
                            actualOfLabel[data.captures().get(capture).label()],
                    progress);
        }
        return evaluation;
    }

    /** Writes one object: the scores of all flows, and within it those of the long flows. */
    public void writeJson(JsonGenerator json) throws IOException {
        json.writeStartObject();
        writeScores(json, allFlows);
        json.writeObjectFieldStart("flows_of_3_or_more_packets");
        writeScores(json, longFlows);
        json.writeEndObject();
        json.writeEndObject();
    }

    private static void writeScores(JsonGenerator json, ConfusionMatrix matrix) throws IOException {
        json.writeNumberField("flows", matrix.flows());
        json.writeNumberField("accuracy", matrix.accuracy());
        json.writeNumberField("weighted_f1", matrix.weightedF1());
        json.writeNumberField("macro_f1", matrix.macroF1());
        json.writeObjectFieldStart("classes");
        int[] inUse = matrix.labelsInUse();
        for (int label : inUse) {
            json.writeObjectFieldStart(matrix.labels().get(label));
            json.writeNumberField("flows", matrix.flows(label));
            json.writeNumberField("precision", matrix.precision(label));
            json.writeNumberField("recall", matrix.recall(label));
            json.writeNumberField("f1", matrix.f1(label));
            json.writeObjectFieldStart("labelled_as");
            for (int given : inUse) {
                if (matrix.count(label, given) > 0) {
                    json.writeNumberField(matrix.labels().get(given), matrix.count(label, given));
                }
            }
            json.writeEndObject();
            json.writeEndObject();
        }
        json.writeEndObject();
    }

    private static final class Tally implements VerdictSink {
        private final Evaluation evaluation;
        private int actual;

        Tally(Evaluation evaluation) {
            this.evaluation = evaluation;
        }

        @Override
        public void onRecord(Flow flow) {
            // A first record that an active timeout cut has many more than three packets, so it speaks for its flow.
            if (!flow.isContinued()) {
                evaluation.allFlows.add(actual, flow.label());
                if (flow.packets() >= LONG_FLOW_PACKETS) {
                    evaluation.longFlows.add(actual, flow.label());
                }
            }
        }
    }
}
