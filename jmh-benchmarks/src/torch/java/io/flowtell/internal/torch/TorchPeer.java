package io.flowtell.internal.torch;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.jni.JniUtils;
import io.flowtell.benchmarks.NetworkPeer;
import io.flowtell.internal.inference.RecurrentWeights;
import io.flowtell.internal.training.NetworkTrainer.Shape;
import io.flowtell.internal.training.TrainingException;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * PyTorch at its quickest on full windows: one call for both directions, and no mask. A batch may go in pieces that stay in the cache.
 */
public final class TorchPeer implements NetworkPeer {
    private static final int[] PIECES = {256, 64, 32};

    private final NDManager manager = PyTorch.newManager();
    private final Shape shape;
    private final RecurrentWeights weights;
    private final NDList parts;
    private final NDList recurrentParts;

    public TorchPeer(Shape shape) throws TrainingException {
        this.shape = shape;
        Layout layout = new Layout(shape);
        float[] flat = layout.initial(new SplittableRandom(1));
        weights = layout.weights(flat);
        parts = layout.parts(manager.create(flat));
        recurrentParts = parts.subNDList(0, layout.directions() * Layout.PARTS_OF_DIRECTION);
    }

    @Override
    public RecurrentWeights weights() {
        return weights;
    }

    @Override
    public Map<String, Supplier<float[]>> ways(List<float[]> windows) {
        Map<String, Supplier<float[]>> ways = new LinkedHashMap<>();
        int count = windows.size();
        for (int most : PIECES) {
            int size = Math.min(most, count);
            List<NDArray> pieces = new ArrayList<>();
            for (int first = 0; first < count; first += size) {
                pieces.add(input(windows.subList(first, Math.min(count, first + size))));
            }
            String name = size == count ? "whole" : "pieces of " + size;
            ways.put(name + ", `max`", () -> score(pieces, count, Layers::maxOverSteps));
            ways.put(name + ", `maximum`", () -> score(pieces, count, TorchPeer::maxByHalves));
        }
        return ways;
    }

    @Override
    public void close() {
        manager.close();
    }

    private NDArray input(List<float[]> windows) {
        int steps = windows.getFirst().length / shape.inputs();
        FloatBuffer values = FloatBuffer.allocate(windows.size() * steps * shape.inputs());
        for (int step = 0; step < steps; step++) {
            for (float[] window : windows) {
                values.put(window, step * shape.inputs(), shape.inputs());
            }
        }
        return manager.create(values.array()).reshape(steps, windows.size(), shape.inputs());
    }

    private float[] score(List<NDArray> pieces, int count, UnaryOperator<NDArray> pooling) {
        FloatBuffer probabilities = FloatBuffer.allocate(count * shape.classes());
        for (NDArray piece : pieces) {
            try (NDManager results = manager.newSubManager()) {
                results.tempAttachAll(piece);
                NDArray pooled = pooling.apply(Layers.recurrent(shape.cell(), piece, recurrentParts));
                probabilities.put(Layers.dense(pooled, parts).softmax(1).toFloatArray());
            }
        }
        return probabilities.array();
    }

    /** DJL lacks {@code amax}, and {@code max} also finds each maximum's place, which takes longer than this on a large batch. */
    private static NDArray maxByHalves(NDArray outputs) {
        PtNDArray rest = (PtNDArray) outputs;
        for (long steps = outputs.getShape().get(0); steps > 1; steps = Math.ceilDiv(steps, 2)) {
            rest = JniUtils.max(
                    JniUtils.slice(rest, 0, 0, Math.ceilDiv(steps, 2), 1),
                    JniUtils.slice(rest, 0, steps / 2, steps, 1));
        }
        return rest.squeeze(0);
    }
}
