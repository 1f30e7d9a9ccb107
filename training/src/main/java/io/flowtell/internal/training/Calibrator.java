package io.flowtell.internal.training;

import io.flowtell.internal.inference.Calibration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Fits a {@link Calibration} by isotonic regression: the closest fit to the held-out accuracy that never falls. */
public final class Calibrator {
    /** With fewer verdicts, a knot's accuracy is mostly chance. */
    private static final int LEAST_PER_KNOT = 25;

    private static final int MOST_KNOTS = 16;

    /** A held-out verdict, and how many flows it stands for. */
    public record Outcome(float confidence, boolean right, int weight) {}

    /** A run of outcomes; all but the count are weighted sums. */
    private record Block(int count, double weight, double confidence, double right) {
        static Block of(Outcome outcome) {
            return new Block(
                    1,
                    outcome.weight,
                    (double) outcome.confidence * outcome.weight,
                    outcome.right ? outcome.weight : 0);
        }

        Block plus(Block other) {
            return new Block(
                    count + other.count, weight + other.weight, confidence + other.confidence, right + other.right);
        }

        float meanConfidence() {
            return (float) (confidence / weight);
        }

        /** As if half a verdict more had been right and half a one wrong, so that no few flows promise certainty. */
        float accuracy() {
            return (float) ((right / weight * count + 0.5) / (count + 1));
        }
    }

    private Calibrator() {}

    public static Calibration fit(List<Outcome> outcomes) {
        List<Block> knots = new ArrayList<>();
        for (Block run : runs(outcomes)) {
            Block block = run;
            while (!knots.isEmpty()
                    && (knots.getLast().accuracy() >= block.accuracy()
                            || knots.getLast().meanConfidence() >= block.meanConfidence())) {
                block = block.plus(knots.removeLast());
            }
            knots.add(block);
        }
        float[] raw = new float[knots.size()];
        float[] calibrated = new float[knots.size()];
        for (int i = 0; i < raw.length; i++) {
            raw[i] = Math.min(1, knots.get(i).meanConfidence());
            calibrated[i] = knots.get(i).accuracy();
        }
        return new Calibration(raw, calibrated);
    }

    /**
     * By rising confidence, and equal confidences are never parted. The runs grow in length, since the few doubtful verdicts
     * differ more in accuracy than the many sure ones.
     */
    private static List<Block> runs(List<Outcome> outcomes) {
        List<Outcome> sorted = outcomes.stream()
                .sorted(Comparator.comparingDouble(Outcome::confidence))
                .toList();
        List<Block> runs = new ArrayList<>();
        for (int i = 0; i < sorted.size(); i++) {
            Block one = Block.of(sorted.get(i));
            boolean due = runs.isEmpty()
                    || (runs.getLast().count >= LEAST_PER_KNOT
                            && sorted.size() - i >= LEAST_PER_KNOT
                            && i >= sorted.size() * Math.pow((double) runs.size() / MOST_KNOTS, 2)
                            && sorted.get(i).confidence > sorted.get(i - 1).confidence);
            runs.add(due ? one : runs.removeLast().plus(one));
        }
        return runs;
    }
}
