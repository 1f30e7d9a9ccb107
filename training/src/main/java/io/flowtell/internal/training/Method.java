package io.flowtell.internal.training;

import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.Validation;
import java.io.IOException;
import java.util.List;

/** A way for the {@link Trainer} to get classifiers from labelled flows, with its settings. Immutable. */
public abstract sealed class Method permits PoolMethod, GmmMethod, ClusteredMethod, RecurrentMethod {
    /**
     * @param classifiers in a model's order
     * @param heldOut for each classifier, what its like said of the held-out flows
     */
    record Learnt(
            List<Classifier> classifiers,
            List<Verdicts> heldOut,
            List<Validation.Importance> ranking,
            List<Validation.Candidate> candidates,
            List<String> notes) {}

    Method() {}

    /** Fails, before any capture is read, if this machine cannot run the method. */
    void checkMachine() throws IOException {}

    /** How many flows of so many classes it learns from; larger data is sampled. Boosting takes time for each pair of the two. */
    int mostFlows(int classes) {
        return Math.min(100_000, 800_000 / classes);
    }

    /** All that it may read. */
    abstract List<Feature> features();

    /** What makes a flow for it. */
    FlowRules rules(DecodeRules decoding) {
        return Trainer.rules(features(), decoding);
    }

    /** @param rowOrder see {@link LabelledData#rowOrder} */
    Holdout holdOut(Dataset data, boolean rowOrder, long seed) {
        return new Folds(data, seed);
    }

    abstract Learnt learn(Dataset data, CrossValidation validation, long seed, Progress progress) throws IOException;
}
