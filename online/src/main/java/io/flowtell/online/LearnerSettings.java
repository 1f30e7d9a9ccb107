package io.flowtell.online;

import java.nio.ByteBuffer;

/**
 * Which learner to make.
 *
 * @param trees of an ensemble
 * @param seed fixes every random choice
 */
public record LearnerSettings(OnlineMethod method, int trees, long seed) {
    public static final LearnerSettings DEFAULT = new LearnerSettings(OnlineMethod.ARF, 10, 1);

    private static final int MAX_TREES = 1000;

    public LearnerSettings {
        if (trees < 1 || trees > MAX_TREES) {
            throw new IllegalArgumentException("the number of trees must be from 1 to " + MAX_TREES);
        }
    }

    /** One that knows nothing, for rows of this many features. */
    public OnlineLearner create(int features) {
        throw new UnsupportedOperationException();
    }

    /**
     * One that goes on exactly as the one that was written would have. It reads no further than that wrote.
     *
     * @throws IllegalArgumentException if the bytes make no such learner
     * @throws java.nio.BufferUnderflowException if they end early
     */
    public OnlineLearner read(int features, ByteBuffer in) {
        throw new UnsupportedOperationException();
    }
}
