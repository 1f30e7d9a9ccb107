package io.flowtell.internal.inference;

import io.flowtell.internal.encoder.Feature;
import java.util.Arrays;
import java.util.List;

/**
 * Gives batches of rows one classifier's verdicts: a class with a calibrated confidence, or none. Serving and evaluation both
 * go through it. It belongs to one thread, and allocates nothing for a batch.
 */
public final class Judge {
    /** In place of a class. */
    public static final int UNFAMILIAR = -1;

    private final Scorer scorer;
    private final Calibration calibration;
    private final List<Feature> inputs;
    private final float[][] columns;
    private final Space familiarSpace;
    private final Prototypes[] prototypes;
    private final float[] mostStrangeness;
    private final Space clusterSpace;
    private final Centres[] centres;
    private final float mostDistance;

    /** Where rows lie along some axes. */
    private final class Space {
        private final Axis[] axes;
        private final float[][] values;
        private final float[] position;

        Space(List<Axis> along) {
            axes = along.toArray(new Axis[0]);
            position = new float[axes.length];
            values = new float[axes.length][];
            for (int axis = 0; axis < axes.length; axis++) {
                values[axis] = columns[inputs.indexOf(axes[axis].feature())];
            }
        }

        float[] positionOf(int row) {
            for (int axis = 0; axis < axes.length; axis++) {
                position[axis] = axes[axis].position(values[axis][row]);
            }
            return position;
        }
    }

    public Judge(Classifier classifier, int capacity) {
        scorer = classifier.predictor().newScorer(capacity);
        calibration = classifier.calibration();
        inputs = classifier.inputs();
        columns = Arrays.copyOf(scorer.features(), inputs.size());
        for (int extra = scorer.features().length; extra < columns.length; extra++) {
            columns[extra] = new float[capacity];
        }
        Familiarity familiarity = classifier.familiarity();
        familiarSpace = new Space(familiarity == null ? List.of() : familiarity.axes());
        prototypes =
                familiarity == null ? new Prototypes[0] : familiarity.byClass().toArray(new Prototypes[0]);
        mostStrangeness = new float[prototypes.length];
        for (int label = 0; familiarity != null && label < prototypes.length; label++) {
            mostStrangeness[label] = familiarity.limits().get(label);
        }
        Clusters clusters = classifier.clusters();
        clusterSpace = new Space(clusters == null ? List.of() : clusters.axes());
        centres = new Centres[classifier.predictor().classCount()];
        for (int label = 0; clusters != null && label < centres.length; label++) {
            centres[label] = Centres.of(clusters.byLabel().get(label));
        }
        mostDistance = clusters == null ? Float.POSITIVE_INFINITY : clusters.limit();
    }

    /** For the caller to fill: {@code [input][row]}, in the order of {@link Classifier#inputs}. */
    public float[][] columns() {
        return columns;
    }

    public void score(int rows) {
        scorer.score(rows);
    }

    /** The class of a scored row, or {@link #UNFAMILIAR}. */
    public int verdict(int row) {
        int best = scorer.bestClass(row);
        boolean strange = prototypes.length > 0
                && prototypes[best].strangeness(familiarSpace.positionOf(row)) > mostStrangeness[best];
        return strange || (mostDistance < Float.POSITIVE_INFINITY && isFarFromAll(row, best)) ? UNFAMILIAR : best;
    }

    /** How likely the row's class is right. */
    public float confidence(int row) {
        return calibration.apply(scorer.confidence(row));
    }

    /** Which of its class's {@link Clusters} the row is of. Only for a classifier that has those. */
    public int cluster(int row) {
        return centres[scorer.bestClass(row)].nearest(clusterSpace.positionOf(row));
    }

    /** Starts with the class that is most likely near. */
    private boolean isFarFromAll(int row, int best) {
        float[] position = clusterSpace.positionOf(row);
        for (int step = 0; step < centres.length; step++) {
            if (centres[(best + step) % centres.length].distance(position) <= mostDistance) {
                return false;
            }
        }
        return true;
    }
}
