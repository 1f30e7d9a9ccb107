package io.flowtell.internal.online;

import java.nio.ByteBuffer;

/**
 * Which learner to make.
 *
 * @param trees of an ensemble
 * @param seed fixes every random choice
 */
public record LearnerSettings(OnlineMethod method, int trees, long seed) {
    public static final LearnerSettings DEFAULT = new LearnerSettings(OnlineMethod.ARF, 10, 1);

    /** The most that a learner takes of the heap, whatever it is given to learn. */
    public static final long MAX_BYTES = 64L << 20;

    private static final int MAX_TREES = 1000;
    private static final int MAX_FEATURES = 100_000;

    /** The rest is for a row's keys, the detectors and the objects themselves. */
    private static final long BYTES_TO_LEARN_IN = MAX_BYTES - (4 << 20);

    public LearnerSettings {
        if (trees < 1 || trees > MAX_TREES) {
            throw new IllegalArgumentException("the number of trees must be from 1 to " + MAX_TREES);
        }
    }

    /**
     * One that knows nothing, for rows of this many features.
     *
     * @throws IllegalArgumentException if it could not learn within {@link #MAX_BYTES}
     */
    public OnlineLearner create(int features) {
        return create(features, BYTES_TO_LEARN_IN);
    }

    /**
     * One that goes on exactly as the one that was written would have. It reads no further than that wrote.
     *
     * @throws IllegalArgumentException if the bytes make no such learner
     * @throws java.nio.BufferUnderflowException if they end early
     */
    public OnlineLearner read(int features, ByteBuffer in) {
        Learner learner = create(features, BYTES_TO_LEARN_IN);
        learner.read(in);
        return learner;
    }

    Learner create(int features, long bytes) {
        if (features < 1 || features > MAX_FEATURES) {
            throw new IllegalArgumentException("an online learner needs from 1 to " + MAX_FEATURES + " features");
        }
        return switch (method) {
            case ARF -> TreeLearner.adaptiveForest(features, trees, seed, bytes);
            case HAT -> TreeLearner.adaptiveTree(features, seed, bytes);
            case OZABAG -> TreeLearner.oza(features, trees, seed, bytes);
            case KNN -> new NeighbourWindow(features, bytes);
        };
    }
}
