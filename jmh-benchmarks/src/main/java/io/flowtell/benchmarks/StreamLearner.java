package io.flowtell.benchmarks;

import io.flowtell.internal.online.OnlineMethod;
import java.util.function.IntUnaryOperator;

/** One side of {@link OnlineRuns}. */
interface StreamLearner {
    /** A learner that knows nothing. Given the number of a row, it returns its prediction and then learns the row. */
    IntUnaryOperator start(OnlineMethod method, int trees, RowStream stream);
}
