package io.flowtell.internal.inference;

import java.util.List;

/**
 * One Gaussian mixture for each class. A class's score is the logarithm of its components' weighted densities, summed, and
 * the softmax of the scores gives probabilities. Within a component the features are independent, and each may be absent.
 *
 * @param axes one for each feature
 * @param byClass each class's components
 */
public record GaussianMixtures(List<Axis> axes, List<List<Component>> byClass) implements Predictor {
    // These two keep every density within the range of a float.
    private static final float MAX_POSITION = 1e9f;
    private static final float MIN_VARIANCE = 1e-6f;

    private static final double CALL_NS_PER_BELL = 6;
    private static final double ROW_NS_PER_BELL = 0.07;
    private static final double ROW_NS_PER_COMPONENT = 0.5;
    private static final double ROW_NS_PER_FEATURE = 1.5;
    private static final double ROW_NS_PER_CLASS = 5;

    /**
     * How a feature's values are laid out for the bells.
     *
     * @param absentValue stands for a packet that the flow lacks, as NaN does
     * @param logarithmic for values, such as times, that span many orders of magnitude
     */
    public record Axis(float absentValue, boolean logarithmic) {
        private static final int BITS_OF_ONE = Float.floatToRawIntBits(1);
        private static final float PER_OCTAVE = 1f / (1 << (Float.PRECISION - 1));

        public boolean isPresent(float value) {
            return value != absentValue && !Float.isNaN(value);
        }

        /** The logarithm is that of 1 + value to base 2, exact at powers of two and straight between them. */
        public float position(float value) {
            return logarithmic
                    ? (float) (Float.floatToRawIntBits(1 + Math.max(value, 0)) - BITS_OF_ONE) * PER_OCTAVE
                    : Math.clamp(value, -MAX_POSITION, MAX_POSITION);
        }
    }

    /**
     * One feature within one component: how likely it is to be present, and the normal distribution of its position if so.
     */
    public record Bell(float presence, float mean, float variance) {
        public Bell {
            if (!(presence > 0 && presence < 1 && Math.abs(mean) <= MAX_POSITION && variance >= MIN_VARIANCE)
                    || Float.isInfinite(variance)) {
                throw new IllegalArgumentException("a mixture's parameters are out of range");
            }
        }

        public double logAbsence() {
            return StrictMath.log1p(-presence);
        }

        /** The logarithm of the density at the mean. */
        public double logPeak() {
            return StrictMath.log(presence / Math.sqrt(2 * Math.PI * variance));
        }

        /** What the logarithm of the density loses for each squared unit of distance from the mean. */
        public double steepness() {
            return 0.5 / variance;
        }
    }

    /**
     * One cluster of the flows of a class.
     *
     * @param weight its share of the flows of all classes
     * @param bells one for each feature
     */
    public record Component(float weight, List<Bell> bells) {
        public Component {
            bells = List.copyOf(bells);
            if (!(weight > 0 && weight <= 1)) {
                throw new IllegalArgumentException("a component's weight is out of range");
            }
        }
    }

    public GaussianMixtures {
        axes = List.copyOf(axes);
        byClass = byClass.stream().map(List::copyOf).toList();
        int features = axes.size();
        for (List<Component> mixture : byClass) {
            if (mixture.isEmpty() || mixture.stream().anyMatch(component -> component.bells.size() != features)) {
                throw new IllegalArgumentException("a mixture is empty or has other features");
            }
        }
    }

    @Override
    public int classCount() {
        return byClass.size();
    }

    @Override
    public int featureCount() {
        return axes.size();
    }

    public int componentCount() {
        return byClass.stream().mapToInt(List::size).sum();
    }

    @Override
    public Scorer newScorer(int capacity) {
        return new MixtureScorer(this, capacity);
    }

    @Override
    public double estimateNs(int rows) {
        double bells = (double) componentCount() * featureCount();
        double rowNs = bells * ROW_NS_PER_BELL
                + componentCount() * ROW_NS_PER_COMPONENT
                + featureCount() * ROW_NS_PER_FEATURE
                + classCount() * ROW_NS_PER_CLASS;
        return bells * CALL_NS_PER_BELL + rows * rowNs;
    }

    @Override
    public long estimateBytes(int capacity) {
        return MixtureScorer.estimateBytes(this, capacity);
    }
}
