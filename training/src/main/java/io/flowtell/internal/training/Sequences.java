package io.flowtell.internal.training;

import com.google.common.math.Stats;
import io.flowtell.internal.inference.RecurrentNetwork;
import io.flowtell.internal.inference.RecurrentWeights;
import io.flowtell.internal.inference.Scaling;
import java.util.List;
import java.util.stream.IntStream;

/** Turns windows into a network's inputs, with z-scores from the flows that it learns from. */
final class Sequences {
    /** Rates span ten orders of magnitude, so that a plain z-score would leave all but the largest at one value. */
    private static final boolean LOGARITHMIC = true;

    /** A smaller deviation is rounding. */
    private static final double LEAST_DEVIATION = 1e-6;

    private final List<Scaling> scalings;
    private final Whitening whitening;

    /** @param width the statistics of one flow */
    Sequences(Dataset training, int width) {
        scalings = IntStream.range(0, width)
                .mapToObj(column -> scaling(training, column))
                .toList();
        whitening = new Whitening(
                training.examples().stream().map(flow -> zScores(flow, 1)).toList());
    }

    /** From weights that were learnt on these sequences. */
    RecurrentNetwork network(RecurrentWeights learnt, int length) {
        return new RecurrentNetwork(whitening.foldInto(learnt), scalings, length);
    }

    NetworkTrainer.Sequence of(Example flow) {
        int steps = Math.max(1, flow.values().steps());
        // The scorer cannot tell the oldest flows from padding if all their values are missing.
        while (steps > 1 && isMissing(flow, steps - 1)) {
            steps--;
        }
        return new NetworkTrainer.Sequence(whitening.apply(zScores(flow, steps)), flow.label());
    }

    /** Of the latest so many steps, the oldest first. */
    private float[] zScores(Example flow, int steps) {
        int width = scalings.size();
        float[] values = new float[steps * width];
        for (int step = 0; step < steps; step++) {
            for (int input = 0; input < width; input++) {
                values[step * width + input] =
                        scalings.get(input).apply(flow.value((steps - 1 - step) * width + input));
            }
        }
        return values;
    }

    /** How many of these flows' own values take the mean. */
    long missing(Dataset data) {
        return data.examples().stream()
                .mapToLong(flow -> IntStream.range(0, scalings.size())
                        .filter(input -> Float.isNaN(flow.value(input)))
                        .count())
                .sum();
    }

    private boolean isMissing(Example flow, int back) {
        return IntStream.range(0, scalings.size())
                .allMatch(input -> Float.isNaN(flow.value(back * scalings.size() + input)));
    }

    private static Scaling scaling(Dataset training, int column) {
        Stats known = Stats.of(training.examples().stream()
                .mapToDouble(flow -> Scaling.compress(flow.value(column), LOGARITHMIC))
                .filter(Double::isFinite));
        if (known.count() == 0) {
            return new Scaling(LOGARITHMIC, 0, 1);
        }
        double deviation = known.populationStandardDeviation();
        return new Scaling(LOGARITHMIC, (float) known.mean(), deviation < LEAST_DEVIATION ? 1 : (float) deviation);
    }
}
