package io.flowtell.internal.torch;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDArrays;
import ai.djl.ndarray.NDList;
import ai.djl.ndarray.NDManager;
import ai.djl.pytorch.engine.PtNDArray;
import ai.djl.pytorch.jni.JniUtils;
import ai.djl.training.optimizer.Adam;
import ai.djl.training.optimizer.Optimizer;
import io.flowtell.internal.inference.RecurrentWeights;
import io.flowtell.internal.training.NetworkTrainer;
import io.flowtell.internal.training.NetworkTrainer.Sequence;
import io.flowtell.internal.training.NetworkTrainer.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** One network in training. Sessions on different threads share nothing. */
final class TorchSession implements NetworkTrainer.Session {
    private final NDManager manager;
    private final Shape shape;
    private final Layout layout;
    private final double dropout;
    private final SplittableRandom random;
    private final NDArray parameters;
    /** At its usual settings: a rate of 0.001, and decays of 0.9 and 0.999. */
    private final Optimizer adam = Adam.builder().build();

    /** Takes over the manager. */
    TorchSession(NDManager manager, Shape shape, double dropout, long seed) {
        this.manager = manager;
        this.shape = shape;
        this.dropout = dropout;
        layout = new Layout(shape);
        random = new SplittableRandom(seed);
        parameters = manager.create(layout.initial(random));
        parameters.setRequiresGradient(true);
    }

    @Override
    public double step(List<Sequence> sequences) {
        try (PaddedBatch batch = new PaddedBatch(manager, sequences, shape.inputs())) {
            float loss = backpropagate(batch);
            try (NDArray gradient = parameters.getGradient()) {
                adam.update("all", parameters, gradient);
            }
            return loss;
        }
    }

    @Override
    public RecurrentWeights weights() {
        return layout.weights(parameters.toFloatArray());
    }

    @Override
    public float[][] predict(List<Sequence> sequences) {
        if (sequences.isEmpty()) {
            return new float[0][];
        }
        try (PaddedBatch batch = new PaddedBatch(manager, sequences, shape.inputs())) {
            float[] all = logits(batch, 0).softmax(1).toFloatArray();
            return IntStream.range(0, sequences.size())
                    .mapToObj(row -> Arrays.copyOfRange(all, row * shape.classes(), (row + 1) * shape.classes()))
                    .toArray(float[][]::new);
        }
    }

    @Override
    public void close() {
        manager.close();
    }

    /** Returns the loss. DJL's GradientCollector would do the same, but for only one thread of a process at a time. */
    private float backpropagate(PaddedBatch batch) {
        JniUtils.setGradMode(true);
        try {
            NDArray loss = logits(batch, dropout)
                    .logSoftmax(1)
                    .mul(batch.lossWeights(shape.classes()))
                    .sum();
            JniUtils.backward((PtNDArray) loss, (PtNDArray) loss.onesLike(), false, false);
            return loss.getFloat();
        } finally {
            JniUtils.setGradMode(false);
        }
    }

    /** The backward direction's outputs stay in its own order, since their maximum is the same in any. */
    private NDArray logits(PaddedBatch batch, double dropoutRate) {
        NDList parts = parts(batch.manager());
        NDArray padding = batch.padding();
        NDList pooled = new NDList();
        for (int direction = 0; direction < layout.directions(); direction++) {
            int first = direction * Layout.PARTS_OF_DIRECTION;
            NDArray outputs = Layers.recurrent(
                    shape.cell(),
                    batch.values(direction == 1),
                    parts.subNDList(first, first + Layout.PARTS_OF_DIRECTION));
            if (dropoutRate > 0) {
                outputs = outputs.mul(batch.dropout(shape.units(), dropoutRate, random));
            }
            pooled.add(Layers.maxOverSteps(outputs.add(padding)));
        }
        // DJL's concatenation of a single tensor is a copy, through which no gradient would pass.
        return Layers.dense(pooled.size() == 1 ? pooled.head() : NDArrays.concat(pooled, 1), parts);
    }

    /** The parameters' parts, which last as long as this owner. */
    private NDList parts(NDManager owner) {
        // A result goes to the manager of what it was computed from.
        parameters.attach(owner);
        try {
            return layout.parts(parameters);
        } finally {
            parameters.attach(manager);
        }
    }
}
