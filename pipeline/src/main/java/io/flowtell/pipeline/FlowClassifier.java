package io.flowtell.pipeline;

import io.flowtell.encoder.FeatureEncoder;
import io.flowtell.encoder.Flow;
import io.flowtell.encoder.FlowBatch;
import io.flowtell.encoder.FlowListener;
import io.flowtell.inference.Model;
import io.flowtell.inference.Scorer;

/** Encodes and scores one worker's batches, and passes the labelled flows to its sink. */
final class FlowClassifier implements FlowListener {
    private final FeatureEncoder encoder;
    private final Scorer scorer;
    private final boolean knowsPartialFlows;
    private final int unknown;
    private final VerdictSink sink;

    FlowClassifier(Model model, int batchSize, VerdictSink sink) {
        encoder = new FeatureEncoder(model.best().features());
        scorer = model.best().predictor().newScorer(batchSize);
        knowsPartialFlows = model.knowsPartialFlows();
        unknown = model.verdictLabels().indexOf(Model.UNKNOWN);
        this.sink = sink;
    }

    @Override
    public void onBatch(FlowBatch batch) {
        encoder.encode(batch, scorer.features());
        scorer.score(batch.size());
        for (int row = 0; row < batch.size(); row++) {
            decide(batch.flow(row), row);
        }
    }

    @Override
    public void onRecord(Flow flow) {
        sink.onRecord(flow);
    }

    @Override
    public void onPause() {
        sink.flush();
    }

    private void decide(Flow flow, int row) {
        if (flow.isOpaque() || (flow.isPartial() && !knowsPartialFlows)) {
            flow.decide(unknown, 0);
        } else {
            flow.decide(scorer.bestClass(row), scorer.confidence(row));
        }
        sink.onVerdict(flow);
    }
}
