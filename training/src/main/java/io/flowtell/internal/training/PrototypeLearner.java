package io.flowtell.internal.training;

import io.flowtell.internal.inference.Prototypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Chooses the {@link Prototypes} of one class. */
final class PrototypeLearner {
    /**
     * Each point is taken to have had one more flow, this far off. So a point that a thousand flows hit exactly is narrow, and
     * one of a few flows is wide.
     */
    private static final float PRIOR_DISTANCE = 8;

    private final float[][] positions;
    private final int[] weights;
    private final int axes;
    private final List<float[]> points = new ArrayList<>();
    private final int[] nearest;
    private final float[] distances;

    private PrototypeLearner(Map<float[], Integer> flowsAt, int axes) {
        positions = flowsAt.keySet().toArray(new float[0][]);
        weights = flowsAt.values().stream().mapToInt(Integer::intValue).toArray();
        this.axes = axes;
        nearest = new int[positions.length];
        distances = new float[positions.length];
        Arrays.fill(distances, Float.MAX_VALUE);
    }

    /** @param positions of at least one flow */
    static Prototypes fit(List<float[]> positions, int mostPoints) {
        PrototypeLearner learner = new PrototypeLearner(countEqual(positions), positions.getFirst().length);
        while (learner.points.size() < mostPoints && learner.addWorstServed()) {
            // Each turn adds a point.
        }
        return learner.prototypes();
    }

    /** How often each position occurs, in a fixed order. */
    static Map<float[], Integer> countEqual(List<float[]> positions) {
        Map<float[], Integer> counts = new TreeMap<>(Arrays::compare);
        positions.forEach(position -> counts.merge(position, 1, Integer::sum));
        return counts;
    }

    /** The next point is where flows times distance is greatest; so the first is the commonest. False if all are points. */
    private boolean addWorstServed() {
        int worst = 0;
        for (int i = 1; i < positions.length; i++) {
            worst = (double) distances[i] * weights[i] > (double) distances[worst] * weights[worst] ? i : worst;
        }
        if (distances[worst] == 0) {
            return false;
        }
        for (int i = 0; i < positions.length; i++) {
            float distance = 0;
            for (int axis = 0; axis < axes; axis++) {
                distance += Prototypes.distance(positions[i][axis], positions[worst][axis]);
            }
            if (distance < distances[i]) {
                distances[i] = distance;
                nearest[i] = points.size();
            }
        }
        points.add(positions[worst]);
        return true;
    }

    private Prototypes prototypes() {
        float[] flat = new float[points.size() * axes];
        float[] spreads = new float[flat.length];
        int[] members = new int[points.size()];
        for (int i = 0; i < positions.length; i++) {
            members[nearest[i]] += weights[i];
            for (int axis = 0; axis < axes; axis++) {
                spreads[nearest[i] * axes + axis] +=
                        (float) weights[i] * Prototypes.distance(positions[i][axis], points.get(nearest[i])[axis]);
            }
        }
        for (int at = 0; at < flat.length; at++) {
            flat[at] = points.get(at / axes)[at % axes];
            spreads[at] = (spreads[at] + PRIOR_DISTANCE) / (float) (members[at / axes] + 1);
        }
        return new Prototypes(axes, flat, spreads);
    }
}
