package io.flowtell.internal.inference;

/** What a learner has learnt: a function from features to classes. Immutable, and shared by all threads. */
public sealed interface Predictor permits TreeEnsemble, GaussianMixtures, Forest, Neighbours, RecurrentNetwork {
    int classCount();

    int featureCount();

    /** A scorer for batches of up to this many rows. */
    Scorer newScorer(int capacity);

    /** About what scoring a batch takes on a current server core. It depends on nothing but this predictor. */
    double estimateNs(int rows);

    /** About what a {@link #newScorer} takes of the heap. */
    long estimateBytes(int capacity);
}
