package io.flowtell.internal.inference;

import io.flowtell.internal.encoder.Feature;
import java.util.List;

/**
 * A recurrent network over a window of flows. The feature at {@code back * inputs + input} is of the flow that many before the
 * one to be labelled. A row's window ends at the furthest step that has any value, and has at least one step.
 *
 * @param scalings one for each input
 * @param steps the longest window
 */
public record RecurrentNetwork(RecurrentWeights weights, List<Scaling> scalings, int steps) implements Predictor {
    /** With the limit on a scaled input, this keeps every sum within the range of a float. */
    private static final float MAX_WEIGHT = 1e9f;

    private static final double NS_PER_PRODUCT = 0.01;
    private static final double NS_PER_ACTIVATION = 0.16;
    private static final double NS_PER_VALUE = 3;
    private static final double NS_PER_LOGARITHM = 6;

    /** A batch reads the weights at least once a step, however few its rows. */
    private static final double CALL_NS_PER_PRODUCT = 0.008;

    public RecurrentNetwork {
        scalings = List.copyOf(scalings);
        if (steps < 1 || steps > Feature.MAX_WINDOW || scalings.size() != weights.inputs()) {
            throw new IllegalArgumentException("a network's length is out of range, or it scales other inputs");
        }
        requireModest(weights.dense(), weights.denseBias());
        for (RecurrentWeights.Direction direction : weights.directions()) {
            requireModest(direction.input(), direction.hidden(), direction.inputBias(), direction.hiddenBias());
        }
    }

    @Override
    public int classCount() {
        return weights.classes();
    }

    @Override
    public int featureCount() {
        return Math.multiplyExact(steps, weights.inputs());
    }

    @Override
    public RecurrentScorer newScorer(int capacity) {
        return new RecurrentScorer(this, capacity);
    }

    /** For full windows in 512-bit vectors. A shorter one costs less in proportion. */
    @Override
    public double estimateNs(int rows) {
        double products = (double) steps * stepProducts() + weights.dense().length;
        double activations = (double) weights.directions().size() * weights.cell().gates * weights.units();
        double stepNs = activations * NS_PER_ACTIVATION;
        for (Scaling scaling : scalings) {
            stepNs += NS_PER_VALUE + (scaling.logarithmic() ? NS_PER_LOGARITHM : 0);
        }
        return products * CALL_NS_PER_PRODUCT + rows * (products * NS_PER_PRODUCT + steps * stepNs);
    }

    @Override
    public long estimateBytes(int capacity) {
        return RecurrentScorer.estimateBytes(this, capacity);
    }

    /** The multiplications that one step of one window takes, in all directions. */
    long stepProducts() {
        return (long) weights.directions().size()
                * weights.cell().gates
                * weights.units()
                * (weights.inputs() + weights.units());
    }

    private static void requireModest(float[]... arrays) {
        for (float[] array : arrays) {
            for (float weight : array) {
                if (Math.abs(weight) > MAX_WEIGHT) {
                    throw new IllegalArgumentException("a network's weights are out of range");
                }
            }
        }
    }
}
