package io.flowtell.internal.inference;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.PacketNeeds;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One member of a model's pool. Immutable.
 *
 * @param name what each of its verdicts carries
 * @param features one for each feature of the predictor
 * @param f1 its weighted F1 on held-out flows, none of them turned away; NaN if it was imported, and so is alone in its pool
 * @param familiarity null if it turns no flow away as strange
 * @param clusters null unless its method finds those
 */
public record Classifier(
        String name,
        List<Feature> features,
        Predictor predictor,
        double f1,
        Calibration calibration,
        @Nullable Familiarity familiarity,
        @Nullable Clusters clusters) {
    private static final double ENCODE_NS_PER_COLUMN = 4;
    private static final double ENCODE_NS_PER_VALUE = 1;

    public Classifier {
        features = List.copyOf(features);
        if (features.size() != predictor.featureCount()
                || f1 < 0
                || f1 > 1
                || (familiarity != null && familiarity.byClass().size() != predictor.classCount())
                || (clusters != null && clusters.byLabel().size() != predictor.classCount())) {
            throw new IllegalArgumentException("a classifier's features or score are out of range");
        }
    }

    /** One that passes its predictor's verdicts on as they are. */
    public Classifier(String name, List<Feature> features, Predictor predictor, double f1) {
        this(name, features, predictor, f1, Calibration.NONE, null, null);
    }

    public Classifier withClusters(Clusters newClusters) {
        return new Classifier(name, features, predictor, f1, calibration, familiarity, newClusters);
    }

    /** For each label, the classes of flow that its verdicts name; empty if they name none. */
    public List<List<Clusters.Cluster>> flowClasses() {
        return clusters != null && has(Clusters.Kind.FLOW_CLASSES) ? clusters.byLabel() : List.of();
    }

    /** Whether its clusters are medoids, far from which a flow is unknown. */
    public boolean hasThumbprints() {
        return clusters != null && !has(Clusters.Kind.FLOW_CLASSES);
    }

    /** Whether its clusters are of this kind. */
    public boolean has(Clusters.Kind kind) {
        return clusters != null && clusters.kind() == kind;
    }

    /** All that it reads: the predictor's features, and then those that only tell unknown flows or clusters. */
    public List<Feature> inputs() {
        List<Feature> inputs = new ArrayList<>(features);
        List<Axis> axes = new ArrayList<>(familiarity == null ? List.of() : familiarity.axes());
        axes.addAll(clusters == null ? List.of() : clusters.axes());
        for (Axis axis : axes) {
            if (!inputs.contains(axis.feature())) {
                inputs.add(axis.feature());
            }
        }
        return inputs;
    }

    public PacketNeeds needs() {
        return PacketNeeds.of(inputs());
    }

    /** As {@link Predictor#estimateNs}, with the encoding. */
    public double estimateScoringNs(int rows) {
        return features.size() * (ENCODE_NS_PER_COLUMN + rows * ENCODE_NS_PER_VALUE) + predictor.estimateNs(rows);
    }

    /** As {@link #estimateScoringNs}, with the test for unknown flows and the clusters. */
    public double estimateNs(int rows) {
        return estimateScoringNs(rows)
                + (familiarity == null ? 0 : familiarity.estimateNs(rows))
                + (clusters == null ? 0 : clusters.estimateNs(rows));
    }
}
