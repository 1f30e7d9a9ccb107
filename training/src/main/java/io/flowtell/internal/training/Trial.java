package io.flowtell.internal.training;

import io.flowtell.internal.inference.Validation;

/** A possible member of the pool: so many boosting rounds on a feature set, and how that did on held-out flows. */
record Trial(FeatureSet features, int rounds, Validation.Candidate result, Verdicts heldOut) {
    double f1() {
        return result.weightedF1();
    }

    double costNs() {
        return result.costNs();
    }
}
