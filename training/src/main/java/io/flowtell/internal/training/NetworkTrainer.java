package io.flowtell.internal.training;

import io.flowtell.internal.inference.RecurrentWeights;
import io.flowtell.internal.pipeline.OptionalModules;
import java.io.IOException;
import java.util.List;

/** Fits recurrent networks. The one implementation is in the optional module that has PyTorch. */
public interface NetworkTrainer {
    /** See {@link OptionalModules#load}. */
    static NetworkTrainer load() throws IOException {
        return OptionalModules.load(NetworkTrainer.class, "torch");
    }

    /**
     * One flow's sequence.
     *
     * @param values {@code [step][input]}, scaled, from the oldest step to the flow itself; at least one step, and no padding
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Sequence(float[] values, int label) {}

    /** The network to fit. */
    record Shape(RecurrentWeights.Cell cell, boolean bidirectional, int inputs, int units, int classes) {}

    /** One network as it is fitted with Adam, by cross-entropy. It belongs to one thread. */
    interface Session extends AutoCloseable {
        /** Takes one step on these sequences, which may differ in length, and returns their mean loss. */
        double step(List<Sequence> batch);

        /** A copy of the weights as they are now. */
        RecurrentWeights weights();

        /** The library's own probabilities, {@code [sequence][class]}, without dropout. */
        float[][] predict(List<Sequence> batch);

        @Override
        void close();
    }

    /**
     * Starts from random weights. The same arguments and steps give the same weights.
     *
     * @param dropout of the recurrent layer's outputs
     */
    Session begin(Shape shape, double dropout, long seed) throws IOException;
}
