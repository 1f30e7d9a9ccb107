package io.flowtell.internal.training;

import io.flowtell.internal.inference.Centres;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lloyd's algorithm from k-means++ starts. Its cost is the within-cluster sum of squares. */
final class KMeans implements Clustering {
    /** More would hardly move so few centres. */
    static final int MAX_FLOWS = 4000;

    private static final int STARTS = 3;
    private static final int MAX_STEPS = 20;

    private final float[][] positions;
    private final long seed;

    KMeans(List<float[]> positions, long seed) {
        this.positions = positions.toArray(new float[0][]);
        this.seed = seed;
    }

    @Override
    public Outcome fit(int count) {
        Random random = new Random(seed + count);
        return Stream.generate(() -> settle(spreadOut(count, random)))
                .limit(STARTS)
                .min(Comparator.comparingDouble(Outcome::cost))
                .orElseThrow();
    }

    /** Each start is drawn with a chance in proportion to its squared distance from those before. */
    private float[][] spreadOut(int count, Random random) {
        List<float[]> centres = new ArrayList<>();
        double[] distances = new double[positions.length];
        Arrays.fill(distances, Double.POSITIVE_INFINITY);
        int next = random.nextInt(positions.length);
        while (next >= 0 && centres.size() < count) {
            centres.add(positions[next]);
            double sum = 0;
            for (int i = 0; i < positions.length; i++) {
                distances[i] = Math.min(distances[i], Centres.squaredDistance(positions[i], centres.getLast()));
                sum += distances[i];
            }
            double drawn = random.nextDouble() * sum;
            next = -1;
            for (int i = 0; i < positions.length && drawn >= 0; i++) {
                drawn -= distances[i];
                next = distances[i] > 0 ? i : next;
            }
        }
        return centres.toArray(new float[0][]);
    }

    private Outcome settle(float[][] start) {
        float[][] centres = start;
        double cost = Double.POSITIVE_INFINITY;
        for (int step = 0; step < MAX_STEPS; step++) {
            Centres finder = new Centres(centres);
            double[][] sums = new double[centres.length][positions[0].length];
            int[] members = new int[centres.length];
            double newCost = 0;
            for (float[] position : positions) {
                int nearest = finder.nearest(position);
                members[nearest]++;
                newCost += Centres.squaredDistance(position, centres[nearest]);
                for (int axis = 0; axis < position.length; axis++) {
                    sums[nearest][axis] += position[axis];
                }
            }
            if (newCost >= cost) {
                break;
            }
            cost = newCost;
            centres = IntStream.range(0, members.length)
                    .filter(centre -> members[centre] > 0)
                    .mapToObj(centre -> mean(sums[centre], members[centre]))
                    .toArray(float[][]::new);
        }
        return new Outcome(List.of(centres), cost);
    }

    private static float[] mean(double[] sums, int count) {
        float[] mean = new float[sums.length];
        for (int axis = 0; axis < mean.length; axis++) {
            mean[axis] = (float) (sums[axis] / count);
        }
        return mean;
    }
}
