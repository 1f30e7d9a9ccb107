package io.flowtell.internal.training;

import io.flowtell.internal.inference.RecurrentWeights;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Learns nothing, and keeps what it is given. After each epoch, its network tells two classes by the sign of the first input, or fails to. */
final class RecordingTrainer implements NetworkTrainer {
    final List<List<List<Sequence>>> epochs = new ArrayList<>();
    final List<Shape> shapes = new ArrayList<>();

    /** Asked with the epoch's number, from 1. */
    IntPredicate isGood = _ -> true;

    List<Sequence> sequences(int epoch) {
        return epochs.get(epoch).stream().flatMap(List::stream).toList();
    }

    @Override
    public Session begin(Shape shape, double dropout, long seed) {
        shapes.add(shape);
        return new Session() {
            private final List<List<Sequence>> batches = new ArrayList<>();

            @Override
            public double step(List<Sequence> batch) {
                batches.add(batch);
                return 0;
            }

            @Override
            public RecurrentWeights weights() {
                epochs.add(List.copyOf(batches));
                batches.clear();
                return bySign(shape, isGood.test(epochs.size()) ? 1 : -1);
            }

            @Override
            public float[][] predict(List<Sequence> batch) {
                throw new UnsupportedOperationException();
            }

            @Override
            public void close() {}
        };
    }

    /** A GRU of one unit. */
    private static RecurrentWeights bySign(Shape shape, float sign) {
        float[] input = new float[3 * shape.inputs()];
        input[2 * shape.inputs()] = 5;
        float[] dense = new float[shape.classes()];
        dense[1] = sign;
        return new RecurrentWeights(
                RecurrentWeights.Cell.GRU,
                shape.inputs(),
                1,
                List.of(new RecurrentWeights.Direction(input, new float[3], new float[3], new float[3])),
                dense,
                new float[shape.classes()]);
    }
}
