package io.flowtell.inference;

import io.flowtell.encoder.FeatureEncoder;
import io.flowtell.encoder.Flow;
import io.flowtell.encoder.FlowBatch;

/** Encodes, scores and labels batches with one classifier of a model. It belongs to one thread. */
public final class BatchClassifier {
    private final int classifier;
    private final FeatureEncoder encoder;
    private final Scorer scorer;
    private final boolean knowsPartialFlows;
    private final int unknown;

    /** @param classifier its place among the model's */
    public BatchClassifier(Model model, int classifier, int batchSize) {
        this.classifier = classifier;
        encoder = new FeatureEncoder(model.classifiers().get(classifier).features());
        scorer = model.classifiers().get(classifier).predictor().newScorer(batchSize);
        knowsPartialFlows = model.knowsPartialFlows();
        unknown = model.verdictLabels().indexOf(Model.UNKNOWN);
    }

    /** Decides every row. */
    public void classify(FlowBatch batch) {
        encoder.encode(batch, scorer.features());
        scorer.score(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            Flow flow = batch.flow(row);
            if (flow.isOpaque() || (flow.isPartial() && !knowsPartialFlows)) {
                flow.decide(unknown, 0, classifier);
            } else {
                flow.decide(scorer.bestClass(row), scorer.confidence(row), classifier);
            }
        }
    }
}
