package io.flowtell.internal.inference;

import java.util.List;

/** Finds the nearest of some points, by Euclidean distance. Immutable. */
public final class Centres {
    private final float[][] points;

    public Centres(float[][] points) {
        this.points = points.clone();
    }

    public static Centres of(List<Clusters.Cluster> clusters) {
        float[][] points = new float[clusters.size()][];
        for (int i = 0; i < points.length; i++) {
            List<Float> centre = clusters.get(i).centre();
            points[i] = new float[centre.size()];
            for (int axis = 0; axis < centre.size(); axis++) {
                points[i][axis] = centre.get(axis);
            }
        }
        return new Centres(points);
    }

    public static float squaredDistance(float[] a, float[] b) {
        float sum = 0;
        for (int axis = 0; axis < a.length; axis++) {
            float difference = a[axis] - b[axis];
            sum += difference * difference;
        }
        return sum;
    }

    /** The first of the nearest. */
    public int nearest(float[] position) {
        int nearest = 0;
        float least = Float.POSITIVE_INFINITY;
        for (int i = 0; i < points.length; i++) {
            float distance = squaredDistance(position, points[i]);
            nearest = distance < least ? i : nearest;
            least = Math.min(distance, least);
        }
        return nearest;
    }

    /** To the nearest. */
    public float distance(float[] position) {
        return (float) Math.sqrt(squaredDistance(position, points[nearest(position)]));
    }
}
