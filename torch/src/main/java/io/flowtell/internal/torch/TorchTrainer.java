package io.flowtell.internal.torch;

import ai.djl.ndarray.types.Shape;
import io.flowtell.internal.training.NetworkTrainer;
import io.flowtell.internal.training.TrainingException;

/** The trainer that {@link NetworkTrainer} finds. */
public final class TorchTrainer implements NetworkTrainer {
    @Override
    public Session begin(Shape shape, double dropout, long seed) throws TrainingException {
        if (!(dropout >= 0 && dropout < 1)) {
            throw new IllegalArgumentException("dropout must be at least 0 and below 1");
        }
        return new TorchSession(PyTorch.newManager(), shape, dropout, seed);
    }
}
