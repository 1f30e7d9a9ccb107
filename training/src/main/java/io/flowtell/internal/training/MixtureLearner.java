package io.flowtell.internal.training;

import io.flowtell.internal.inference.GaussianMixtures.Axis;
import io.flowtell.internal.inference.GaussianMixtures.Bell;
import io.flowtell.internal.inference.GaussianMixtures.Component;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Fits one label's Gaussian mixture by expectation-maximisation. Strict arithmetic makes it the same on every machine. */
final class MixtureLearner {
    private static final int MAX_ITERATIONS = 100;

    /** The gain in mean log-likelihood below which the fit has settled. */
    private static final double SETTLED = 1e-4;

    /** A mixture starts with at least this many flows for each component. */
    private static final int FLOWS_PER_COMPONENT = 5;

    /** A component that accounts for less than this many flows is dropped. */
    private static final double LEAST_FLOWS = 0.5;

    /** Flows' worth of belief that a packet may be present and may be absent, so that neither is ever ruled out. */
    private static final double PRIOR_FLOWS = 0.5;

    /** The variance of a feature that a component never saw, in units of the least. */
    private static final double UNSEEN_VARIANCE = 1e5;

    /** A density this far below a flow's highest, in logarithms, counts as none. */
    private static final double NEGLIGIBLE = -20;

    /** @param leastVariance keeps a component from collapsing on a value that repeats */
    record Dimension(Axis axis, double leastVariance) {}

    private final List<Dimension> dimensions;
    private final int flows;

    /** By feature, then flow. NaN is absent. */
    private final double[][] positions;

    /** @param values one flow after the other, at least one */
    MixtureLearner(List<Dimension> dimensions, float[] values) {
        this.dimensions = dimensions;
        flows = values.length / dimensions.size();
        positions = new double[dimensions.size()][flows];
        for (int at = 0; at < values.length; at++) {
            int feature = at % dimensions.size();
            Axis axis = dimensions.get(feature).axis;
            positions[feature][at / dimensions.size()] =
                    axis.isPresent(values[at]) ? axis.position(values[at]) : Double.NaN;
        }
    }

    /** @param share the label's share of all flows, to which the components' weights add up */
    List<Component> fit(int mostComponents, double share, Random random) {
        double[][] memberships = seed(Math.clamp(flows / FLOWS_PER_COMPONENT, 1, mostComponents), random);
        List<Component> mixture = maximise(memberships, share);
        double before = Double.NEGATIVE_INFINITY;
        for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
            memberships = mixture.stream().map(this::logDensities).toArray(double[][]::new);
            double likelihood = normalise(memberships);
            mixture = maximise(memberships, share);
            if (likelihood - before < SETTLED) {
                break;
            }
            before = likelihood;
        }
        return mixture;
    }

    /** As k-means++: centres are drawn far from those before, and each flow belongs to its nearest. */
    private double[][] seed(int components, Random random) {
        double[] everyFlow = new double[flows];
        Arrays.fill(everyFlow, 1);
        List<Bell> overall = bells(everyFlow, flows);
        double[] distances = new double[flows];
        Arrays.fill(distances, Double.POSITIVE_INFINITY);
        int[] nearest = new int[flows];
        for (int component = 0; component < components; component++) {
            int centre = draw(component == 0 ? everyFlow : distances, random);
            for (int flow = 0; flow < flows; flow++) {
                double distance = squaredDistance(flow, centre, overall);
                if (distance < distances[flow]) {
                    distances[flow] = distance;
                    nearest[flow] = component;
                }
            }
        }
        double[][] memberships = new double[components][flows];
        for (int flow = 0; flow < flows; flow++) {
            memberships[nearest[flow]][flow] = 1;
        }
        return memberships;
    }

    private static int draw(double[] weights, Random random) {
        double left = random.nextDouble() * Arrays.stream(weights).sum();
        int drawn = 0;
        while (drawn < weights.length - 1 && left >= weights[drawn]) {
            left -= weights[drawn++];
        }
        return drawn;
    }

    /** In standard deviations, of which a feature that only one flow has counts as one. */
    private double squaredDistance(int flow, int other, List<Bell> overall) {
        double sum = 0;
        for (int feature = 0; feature < positions.length; feature++) {
            double[] position = positions[feature];
            double difference = position[flow] - position[other];
            if (!Double.isNaN(difference)) {
                sum += difference * difference / overall.get(feature).variance();
            } else if (Double.isNaN(position[flow]) != Double.isNaN(position[other])) {
                sum++;
            }
        }
        return sum;
    }

    private double[] logDensities(Component component) {
        double[] densities = new double[flows];
        Arrays.fill(densities, StrictMath.log(component.weight()));
        for (int feature = 0; feature < positions.length; feature++) {
            Bell bell = component.bells().get(feature);
            double absent = bell.logAbsence();
            double peak = bell.logPeak();
            double steepness = bell.steepness();
            for (int flow = 0; flow < flows; flow++) {
                double distance = positions[feature][flow] - bell.mean();
                densities[flow] += Double.isNaN(distance) ? absent : peak - steepness * distance * distance;
            }
        }
        return densities;
    }

    /** Turns the components' log densities into their shares of each flow, and returns the mean log-likelihood. */
    private double normalise(double[][] components) {
        double likelihood = 0;
        for (int flow = 0; flow < flows; flow++) {
            double highest = Double.NEGATIVE_INFINITY;
            for (double[] component : components) {
                highest = Math.max(highest, component[flow]);
            }
            double sum = 0;
            for (double[] component : components) {
                double below = component[flow] - highest;
                component[flow] = below < NEGLIGIBLE ? 0 : StrictMath.exp(below);
                sum += component[flow];
            }
            for (double[] component : components) {
                component[flow] /= sum;
            }
            likelihood += highest + StrictMath.log(sum);
        }
        return likelihood / flows;
    }

    private List<Component> maximise(double[][] memberships, double share) {
        List<Component> mixture = new ArrayList<>();
        for (double[] membership : memberships) {
            double members = Arrays.stream(membership).sum();
            if (members >= LEAST_FLOWS) {
                mixture.add(new Component((float) (share * members / flows), bells(membership, members)));
            }
        }
        return mixture;
    }

    private List<Bell> bells(double[] membership, double members) {
        List<Bell> bells = new ArrayList<>();
        for (int feature = 0; feature < positions.length; feature++) {
            double present = 0;
            double sum = 0;
            double squares = 0;
            for (int flow = 0; flow < flows; flow++) {
                double position = positions[feature][flow];
                if (!Double.isNaN(position)) {
                    present += membership[flow];
                    sum += membership[flow] * position;
                    squares += membership[flow] * position * position;
                }
            }
            double least = dimensions.get(feature).leastVariance;
            boolean seen = present >= LEAST_FLOWS;
            double mean = seen ? sum / present : 0;
            double variance = seen ? Math.max(least, squares / present - mean * mean) : least * UNSEEN_VARIANCE;
            double presence = (present + PRIOR_FLOWS) / (members + 2 * PRIOR_FLOWS);
            bells.add(new Bell((float) presence, (float) mean, (float) variance));
        }
        return bells;
    }
}
