package io.flowtell.internal.inference;

import java.util.ArrayList;
import java.util.List;

/**
 * The kinds of flow that each application has, as centres in a space of features. A flow is of the nearest. Immutable.
 *
 * @param byLabel at least one for each label
 * @param limit how far from every centre of every label a flow may be before it is unknown; may be infinite
 */
public record Clusters(Kind kind, List<Axis> axes, List<List<Cluster>> byLabel, float limit) {
    public static final int MAX_PER_LABEL = 32;

    private static final double NS_PER_VALUE = 0.5;

    /** Model files store the position in this list. */
    public enum Kind {
        /** Means, each a class of flows that verdicts name. */
        FLOW_CLASSES,
        /** Medoids, which together are an application's thumbprint. */
        THUMBPRINTS,
        /** The same, and flows between two hosts on consecutive client ports vote together. */
        THUMBPRINTS_AND_GROUPS
    }

    /**
     * One kind of flow.
     *
     * @param flows how many of the training flows it had
     * @param centre a position on each axis
     */
    public record Cluster(String name, long flows, List<Float> centre) {
        public Cluster {
            centre = List.copyOf(centre);
        }
    }

    public Clusters {
        axes = List.copyOf(axes);
        List<List<Cluster>> copies = new ArrayList<>();
        boolean valid = limit >= 0;
        for (List<Cluster> clusters : byLabel) {
            copies.add(List.copyOf(clusters));
            valid &= !clusters.isEmpty() && clusters.size() <= MAX_PER_LABEL;
            for (Cluster cluster : clusters) {
                valid &= cluster.centre.size() == axes.size();
            }
        }
        byLabel = List.copyOf(copies);
        if (!valid) {
            throw new IllegalArgumentException("the clusters are out of range");
        }
    }

    public Clusters withLimit(float newLimit) {
        return new Clusters(kind, axes, byLabel, newLimit);
    }

    /**
     * The same with another name for one cluster. Several may share a name.
     *
     * @param index among the label's
     */
    public Clusters renamed(int label, int index, String name) {
        List<List<Cluster>> all = new ArrayList<>(byLabel);
        List<Cluster> ofLabel = new ArrayList<>(all.get(label));
        ofLabel.set(index, new Cluster(name, ofLabel.get(index).flows, ofLabel.get(index).centre));
        all.set(label, ofLabel);
        return new Clusters(kind, axes, all, limit);
    }

    double estimateNs(int rows) {
        double perLabel = 0;
        for (List<Cluster> clusters : byLabel) {
            perLabel += (double) clusters.size() / byLabel.size();
        }
        return NS_PER_VALUE * rows * axes.size() * (perLabel + 2);
    }
}
