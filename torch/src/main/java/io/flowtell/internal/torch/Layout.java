package io.flowtell.internal.torch;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDList;
import io.flowtell.internal.inference.RecurrentWeights;
import io.flowtell.internal.inference.RecurrentWeights.Direction;
import io.flowtell.internal.training.NetworkTrainer.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Where a network's parameters lie in one flat tensor, which Adam updates in one call. Each direction has four parts, in the order of
 * {@link Direction}, and the dense layer's weights and biases come last.
 */
final class Layout {
    static final int PARTS_OF_DIRECTION = 4;

    private final Shape shape;
    private final List<long[]> dimensions = new ArrayList<>();
    /** Of each part, and then the end of the last. */
    private final int[] starts;

    Layout(Shape shape) {
        this.shape = shape;
        long rows = (long) shape.cell().gates * shape.units();
        for (int direction = 0; direction < directions(); direction++) {
            dimensions.add(new long[] {rows, shape.inputs()});
            dimensions.add(new long[] {rows, shape.units()});
            dimensions.add(new long[] {rows});
            dimensions.add(new long[] {rows});
        }
        dimensions.add(new long[] {shape.classes(), (long) directions() * shape.units()});
        dimensions.add(new long[] {shape.classes()});
        starts = new int[dimensions.size() + 1];
        for (int part = 0; part < dimensions.size(); part++) {
            starts[part + 1] = Math.toIntExact(
                    starts[part] + Arrays.stream(dimensions.get(part)).reduce(1, Math::multiplyExact));
        }
    }

    int directions() {
        return shape.bidirectional() ? 2 : 1;
    }

    /** As PyTorch's layers start: uniform, within one over the root of the units that feed them. */
    float[] initial(SplittableRandom random) {
        float[] values = new float[starts[dimensions.size()]];
        int dense = starts[directions() * PARTS_OF_DIRECTION];
        for (int i = 0; i < values.length; i++) {
            double bound = 1 / Math.sqrt(i < dense ? shape.units() : directions() * shape.units());
            values[i] = (float) random.nextDouble(-bound, bound);
        }
        return values;
    }

    /** Views of the parts, through which gradients reach the whole. */
    NDList parts(NDArray flat) {
        NDList parts = flat.split(
                Arrays.stream(starts, 1, dimensions.size()).asLongStream().toArray());
        for (int part = 0; part < parts.size(); part++) {
            if (dimensions.get(part).length > 1) {
                parts.set(part, parts.get(part).reshape(dimensions.get(part)));
            }
        }
        return parts;
    }

    RecurrentWeights weights(float[] flat) {
        Iterator<float[]> parts = IntStream.range(0, dimensions.size())
                .mapToObj(part -> Arrays.copyOfRange(flat, starts[part], starts[part + 1]))
                .iterator();
        List<Direction> directions = new ArrayList<>();
        while (directions.size() < directions()) {
            directions.add(new Direction(parts.next(), parts.next(), parts.next(), parts.next()));
        }
        return new RecurrentWeights(
                shape.cell(), shape.inputs(), shape.units(), directions, parts.next(), parts.next());
    }
}
