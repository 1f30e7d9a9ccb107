package io.flowtell.internal.training;

import io.flowtell.internal.inference.Centres;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Park and Jun's k-medoids (2009): it starts from the most central flows, and moves each medoid to the middle of its cluster
 * until nothing gains. Nothing is random. Its cost is the sum of the distances, which are worked out once.
 */
final class KMedoids implements Clustering {
    /** The table of distances grows with the square of this: 9 MB. */
    static final int MAX_FLOWS = 1500;

    private final float[][] positions;
    private final int[] weights;
    private final float[][] distances;
    private final int[] mostCentralFirst;

    /** Equal flows become one position with a weight, or the start would be one flow many times. */
    KMedoids(List<float[]> flows) {
        Map<float[], Integer> flowsAt = PrototypeLearner.countEqual(flows);
        positions = flowsAt.keySet().toArray(new float[0][]);
        weights = flowsAt.values().stream().mapToInt(Integer::intValue).toArray();
        distances = new float[positions.length][positions.length];
        double[] remoteness = new double[positions.length];
        for (int i = 0; i < positions.length; i++) {
            double sum = 0;
            for (int j = 0; j < positions.length; j++) {
                distances[i][j] = (float) Math.sqrt(Centres.squaredDistance(positions[i], positions[j]));
                sum += (double) weights[j] * distances[i][j];
            }
            for (int j = 0; j < positions.length && sum > 0; j++) {
                remoteness[j] += (double) weights[i] * distances[i][j] / sum;
            }
        }
        mostCentralFirst = IntStream.range(0, positions.length)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> remoteness[i]))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    @Override
    public Outcome fit(int count) {
        int[] medoids = Arrays.copyOf(mostCentralFirst, Math.min(count, positions.length));
        double cost = Double.POSITIVE_INFINITY;
        while (true) {
            int[] clusterOf = assign(medoids);
            double newCost = 0;
            for (int cluster = 0; cluster < medoids.length; cluster++) {
                int wanted = cluster;
                int[] members = IntStream.range(0, positions.length)
                        .filter(i -> clusterOf[i] == wanted)
                        .toArray();
                medoids[cluster] = middle(members, medoids[cluster]);
                newCost += spread(medoids[cluster], members);
            }
            if (newCost >= cost) {
                return new Outcome(
                        Arrays.stream(medoids).mapToObj(i -> positions[i]).toList(), newCost);
            }
            cost = newCost;
        }
    }

    private int[] assign(int[] medoids) {
        int[] clusterOf = new int[positions.length];
        for (int i = 0; i < positions.length; i++) {
            for (int cluster = 1; cluster < medoids.length; cluster++) {
                clusterOf[i] =
                        distances[medoids[cluster]][i] < distances[medoids[clusterOf[i]]][i] ? cluster : clusterOf[i];
            }
        }
        return clusterOf;
    }

    private int middle(int[] members, int present) {
        int best = present;
        double least = spread(present, members);
        for (int member : members) {
            double spread = spread(member, members);
            best = spread < least ? member : best;
            least = Math.min(spread, least);
        }
        return best;
    }

    private double spread(int medoid, int[] members) {
        double sum = 0;
        for (int member : members) {
            sum += (double) weights[member] * distances[medoid][member];
        }
        return sum;
    }
}
