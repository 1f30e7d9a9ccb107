package io.flowtell.internal.torch;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.internal.NDArrayEx;
import ai.djl.ndarray.types.Shape;
import ai.djl.nn.core.Linear;
import ai.djl.pytorch.jni.JniUtils;
import io.flowtell.internal.inference.RecurrentWeights;

/** PyTorch's layers as functions of their parameters, which are parts of a {@link Layout}. A result has its input's manager. */
final class Layers {
    private static final int[] STEPS = {0};

    private Layers() {}

    /**
     * From {@code [step][sequence][input]} to {@code [step][sequence][direction and unit]}, starting from a state of zeros.
     *
     * @param parameters of one direction, or of both if no sequence is padded
     */
    static NDArray recurrent(RecurrentWeights.Cell cell, NDArray input, NDList parameters) {
        int directions = parameters.size() / Layout.PARTS_OF_DIRECTION;
        long units = parameters.get(1).getShape().get(1);
        NDArray state =
                input.getManager().zeros(new Shape(directions, input.getShape().get(1), units));
        boolean training = JniUtils.isGradMode();
        NDArrayEx library = input.getNDArrayInternal();
        NDList outputsAndState = switch (cell) {
            case GRU -> library.gru(input, state, parameters, true, 1, 0, training, directions == 2, false);
            case LSTM ->
                library.lstm(input, new NDList(state, state), parameters, true, 1, 0, training, directions == 2, false);
        };
        return outputsAndState.head();
    }

    static NDArray maxOverSteps(NDArray outputs) {
        return outputs.max(STEPS);
    }

    /** @param parts all of the network's */
    static NDArray dense(NDArray pooled, NDList parts) {
        return Linear.linear(pooled, parts.get(parts.size() - 2), parts.getLast())
                .head();
    }
}
