package io.flowtell.internal.inference;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FeatureEncoder;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes, scores and labels batches with one classifier of a model. It belongs to one thread. */
public final class BatchClassifier {
    private final int[] labelNumbers;
    private final int classifierNumber;
    private final int[][] flowClassNumbers;
    private final List<Feature> inputs;
    private final Judge judge;
    private final Model model;
    private final int unknown;

    /** Made for the first batch of flows, since a table's columns need not be anything that it can compute. */
    private @Nullable FeatureEncoder encoder;

    /**
     * For the classifier at this place among the model's.
     *
     * @param labelNumbers what a flow gets for each of {@link Model#verdictLabels}
     * @param classifierNumber what it gets for the classifier
     * @param flowClassNumbers what it gets in place of that, by label and flow class; empty if verdicts name none
     */
    public BatchClassifier(
            Model model,
            int classifier,
            int batchSize,
            int[] labelNumbers,
            int classifierNumber,
            int[][] flowClassNumbers) {
        this.flowClassNumbers = flowClassNumbers;
        this.labelNumbers = labelNumbers;
        this.classifierNumber = classifierNumber;
        inputs = model.classifiers().get(classifier).inputs();
        judge = new Judge(model.classifiers().get(classifier), batchSize);
        this.model = model;
        unknown = labelNumbers[model.verdictLabels().indexOf(Model.UNKNOWN)];
    }

    /** Decides every row. */
    public void classify(FlowBatch batch) {
        if (encoder == null) {
            encoder = new FeatureEncoder(inputs);
        }
        encoder.encode(batch, columns());
        score(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            decide(row, batch.flow(row));
        }
    }

    /** As {@link Judge#columns}, for a caller that has the features already, and then calls {@link #score} and {@link #decide}. */
    public float[][] columns() {
        return judge.columns();
    }

    public void score(int rows) {
        judge.score(rows);
    }

    /** Gives a scored row's verdict to its flow. */
    public void decide(int row, Flow flow) {
        int verdict = model.canJudge(flow.isOpaque(), flow.isPartial()) ? judge.verdict(row) : Judge.UNFAMILIAR;
        if (verdict == Judge.UNFAMILIAR) {
            flow.decide(unknown, 0, classifierNumber);
        } else {
            int number =
                    flowClassNumbers.length == 0 ? classifierNumber : flowClassNumbers[verdict][judge.cluster(row)];
            flow.decide(labelNumbers[verdict], judge.confidence(row), number);
        }
    }
}
