package io.flowtell.internal.inference;

/** A scorer whose classes get votes. A row without any is of class 0, with a confidence of 0. */
abstract class BallotScorer implements Scorer {
    final Ballot ballot;

    private final float[][] features;
    private final int[] winners;
    private final float[] shares;

    BallotScorer(Predictor predictor, int capacity) {
        ballot = new Ballot(predictor.classCount());
        features = new float[predictor.featureCount()][capacity];
        winners = new int[capacity];
        shares = new float[capacity];
    }

    static long estimateBytes(Predictor predictor, int capacity) {
        return Float.BYTES * ((predictor.featureCount() + 2L) * capacity + predictor.classCount());
    }

    /** Gives the ballot's result to a row. */
    final void declare(int row) {
        winners[row] = Math.max(ballot.winner(), 0);
        shares[row] = ballot.share();
    }

    @Override
    public final float[][] features() {
        return features;
    }

    @Override
    public final int bestClass(int row) {
        return winners[row];
    }

    @Override
    public final float confidence(int row) {
        return shares[row];
    }
}
