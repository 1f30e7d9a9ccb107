package io.flowtell.internal.online;

import io.flowtell.internal.inference.Predictor;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * Learns from one row at a time, in bounded memory. The same settings and calls give the same answers on every machine. A row
 * is read only during the call, and NaN in it is a missing value. A learner belongs to one thread.
 */
public interface OnlineLearner {
    /** Labels are numbers below this. Any may first appear at any time. */
    int MAX_LABELS = 256;

    /** The prediction of a learner that knows nothing yet. */
    int NO_LABEL = -1;

    /** Changes nothing that a later call depends on. */
    int predict(float[] row);

    /** Learns the row, and returns what {@link #predict} would have said of it before. */
    int testThenTrain(float[] row, int label);

    /** Drops all that it knows of a label, so that the number can stand for another. */
    void forget(int label);

    /** How many times it has replaced a tree or a branch because the stream changed. */
    long drifts();

    /**
     * A copy that learns no more. It predicts as the learner does now, except that no leaf of a tree favours its latest label,
     * which tells nothing of the rows that come much later.
     *
     * @param classCount above every label that it knows
     */
    Predictor snapshot(int classCount);

    /** Writes all of its state, for {@link LearnerSettings#read}. */
    void write(DataOutputStream out) throws IOException;
}
