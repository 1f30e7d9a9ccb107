package io.flowtell.internal.training;

import com.google.common.primitives.Floats;
import com.google.common.primitives.Ints;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.inference.Centres;
import io.flowtell.internal.inference.Clusters;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Clusters each application's flows on their own. */
final class ClusterLearner {
    /** The clusters, and for each example the number of its own among those of all labels. */
    @SuppressWarnings("ArrayRecordComponent") // never compared or changed
    record Result(Clusters clusters, int[] clusterOfExample, int[] labelOfCluster) {}

    private static final int FLOWS_PER_OUTLIER = 20;
    private static final int MOST_SEARCHED = KMedoids.MAX_FLOWS * FLOWS_PER_OUTLIER;
    private static final int LEAST_OUTLIERS_PER_MEDOID = 3;
    private static final int MOST_OUTLYING_MEDOIDS = 4;

    private final Clusters.Kind kind;
    private final @Nullable Integer count;
    private final long seed;

    /** @param count for each label; null for the elbow's */
    ClusterLearner(Clusters.Kind kind, @Nullable Integer count, long seed) {
        this.kind = kind;
        this.count = count;
        this.seed = seed;
    }

    /** Every label must have a flow, which {@link Folds} sees to. */
    Result fit(Dataset data, List<Feature> features) {
        Space space = Space.standardised(features, data);
        List<List<Clusters.Cluster>> byLabel = data.byLabel().parallelStream()
                .map(flows -> clusters(flows, space))
                .toList();
        List<Centres> centres = byLabel.stream().map(Centres::of).toList();
        int[] labelOfCluster = IntStream.range(0, byLabel.size())
                .flatMap(label ->
                        IntStream.generate(() -> label).limit(byLabel.get(label).size()))
                .toArray();
        int[] firstOfLabel = IntStream.range(0, byLabel.size())
                .map(label -> Ints.indexOf(labelOfCluster, label))
                .toArray();
        int[] clusterOfExample = data.examples().parallelStream()
                .mapToInt(example -> firstOfLabel[example.label()]
                        + centres.get(example.label()).nearest(space.position(example)))
                .toArray();
        return new Result(
                new Clusters(kind, space.axes, byLabel, Float.POSITIVE_INFINITY), clusterOfExample, labelOfCluster);
    }

    /** For each flow, the distance to the nearest centre of any label. */
    static float[] distances(Clusters clusters, List<Example> flows, List<Feature> columns) {
        Space space = new Space(clusters.axes(), columns);
        Centres all =
                Centres.of(clusters.byLabel().stream().flatMap(List::stream).toList());
        float[] distances = new float[flows.size()];
        for (int flow = 0; flow < distances.length; flow++) {
            distances[flow] = all.distance(space.position(flows.get(flow)));
        }
        return distances;
    }

    /**
     * Adds medoids for the flows that lie furthest from these. An application's few large transfers are never worth a cluster at the
     * elbow, but carry most of its bytes, and would all be unknown.
     */
    private static List<float[]> withOutlying(List<float[]> medoids, List<float[]> flows) {
        Centres finder = new Centres(medoids.toArray(new float[0][]));
        List<float[]> outlying = flows.stream()
                .filter(flow -> finder.distance(flow) > 0)
                .sorted(Comparator.comparingDouble(flow -> -finder.distance(flow)))
                .limit(flows.size() / FLOWS_PER_OUTLIER)
                .toList();
        int count = Math.min(MOST_OUTLYING_MEDOIDS, outlying.size() / LEAST_OUTLIERS_PER_MEDOID);
        return count == 0
                ? medoids
                : Stream.concat(medoids.stream(), new KMedoids(outlying).fit(count).centres().stream())
                        .toList();
    }

    /** Numbered from 1, by falling size. */
    private List<Clusters.Cluster> clusters(List<Example> flows, Space space) {
        Clustering clustering = kind == Clusters.Kind.FLOW_CLASSES
                ? new KMeans(space.positions(flows, KMeans.MAX_FLOWS), seed)
                : new KMedoids(space.positions(flows, KMedoids.MAX_FLOWS));
        List<float[]> found = count == null
                ? clustering.fitAtElbow(flows.size())
                : clustering.fit(count).centres();
        List<float[]> centres = count == null && kind != Clusters.Kind.FLOW_CLASSES
                ? withOutlying(found, space.positions(flows, MOST_SEARCHED))
                : found;
        Centres finder = new Centres(centres.toArray(new float[0][]));
        long[] members = new long[centres.size()];
        flows.forEach(flow -> members[finder.nearest(space.position(flow))] += flow.weight());
        List<Clusters.Cluster> clusters = new ArrayList<>();
        IntStream.range(0, members.length)
                .boxed()
                .sorted(Comparator.comparingLong(centre -> -members[centre]))
                .forEach(centre -> clusters.add(new Clusters.Cluster(
                        Integer.toString(clusters.size() + 1), members[centre], Floats.asList(centres.get(centre)))));
        return clusters;
    }
}
