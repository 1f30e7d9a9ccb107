package io.flowtell.internal.torch;

import io.flowtell.internal.inference.RecurrentWeights.Cell;
import io.flowtell.internal.training.NetworkTrainer;
import io.flowtell.internal.training.NetworkTrainer.Sequence;
import io.flowtell.internal.training.NetworkTrainer.Session;
import io.flowtell.internal.training.NetworkTrainer.Shape;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The four networks, and sequences in which the input with the label's number runs higher than the others. */
public final class Examples {
    public static final int INPUTS = 5;
    public static final int CLASSES = 3;

    private Examples() {}

    public static Stream<Shape> networks() {
        return Stream.of(Cell.values())
                .flatMap(cell -> Stream.of(false, true).map(both -> new Shape(cell, both, INPUTS, 64, CLASSES)));
    }

    public static List<Sequence> of(IntStream lengths, Random random) {
        return lengths.mapToObj(length -> {
                    int label = random.nextInt(CLASSES);
                    float[] values = new float[length * INPUTS];
                    for (int i = 0; i < values.length; i++) {
                        values[i] = (float) random.nextGaussian(i % INPUTS == label ? 2 : 0, 1);
                    }
                    return new Sequence(values, label);
                })
                .toList();
    }

    static List<Sequence> batch(Random random) {
        return of(random.ints(16, 1, 9), random);
    }

    public static Session trained(Shape shape, long seed, int steps) throws IOException {
        Session session = NetworkTrainer.load().begin(shape, 0.2, seed);
        Random random = new Random(1);
        for (int step = 0; step < steps; step++) {
            session.step(batch(random));
        }
        return session;
    }
}
