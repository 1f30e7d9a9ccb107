package io.flowtell.internal.training;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.inference.Axis;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.Familiarity;
import io.flowtell.internal.inference.Prototypes;
import io.flowtell.internal.inference.Validation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Learns what one classifier's training flows look like, and how strange a held-out flow may be. */
final class FamiliarityLearner {
    /** Another protocol or port counts for as much as a size that is off by a thousand bytes. */
    private static final float CATEGORY_SCALE = 1000;

    /** Later sizes vary more within an application than between applications. */
    private static final int MOST_SIZES = 4;

    private static final int MOST_OTHERS = 16;

    /** Each costs time for every flow served, and those of a record mostly follow from a few. */
    private static final int MOST_STATISTICS = 6;

    /** A statistic varies by a factor, so its unit is an eighth of an octave. */
    private static final float STATISTIC_SCALE = 8;

    private static final int MOST_FLOWS = 20_000;

    /** Statistics rarely repeat exactly, so each flow served is compared with every point. */
    private static final int POINTS_FOR_STATISTICS = 12;

    private final Space space;
    private final int points;

    FamiliarityLearner(Classifier classifier, List<Feature> available, List<Validation.Importance> ranking) {
        points = Feature.areOfRecords(available) ? POINTS_FOR_STATISTICS : Prototypes.MAX_POINTS;
        space = new Space(
                Feature.areOfRecords(available) ? axesOfRecords(classifier, ranking) : axes(classifier, available),
                available);
    }

    /** For each held-out flow, its strangeness to its split's training flows of the class that it was given. */
    float[] strangeness(CrossValidation validation, Verdicts verdicts) {
        float[] strangeness = new float[validation.heldOut().size()];
        int flow = 0;
        for (CrossValidation.Split split : validation.splits()) {
            List<Prototypes> byClass = prototypes(split.training());
            for (Example example : split.heldOut().examples()) {
                strangeness[flow] = byClass.get(verdicts.classOf(flow)).strangeness(space.position(example));
                flow++;
            }
        }
        return strangeness;
    }

    Familiarity fit(Dataset data, List<Float> limits) {
        return new Familiarity(space.axes, prototypes(data), limits);
    }

    /** Every label must have a flow, which {@link Holdout} sees to. */
    private List<Prototypes> prototypes(Dataset data) {
        return data.byLabel().stream()
                .map(flows -> PrototypeLearner.fit(space.positions(flows, MOST_FLOWS), points))
                .toList();
    }

    /**
     * What there is of the whole flow, and the sizes that the classifier waits for, whether or not it reads them. Only without
     * sizes do its other features count, since those vary between hosts; trees read their most telling ones first.
     */
    private static List<Axis> axes(Classifier classifier, List<Feature> available) {
        List<Feature> features =
                new ArrayList<>(flowAndSizes(available, classifier.needs().dataPackets()));
        if (features.stream().allMatch(FamiliarityLearner::isOfFlow)) {
            classifier.features().stream()
                    .filter(feature -> !isOfFlow(feature))
                    .sorted(Comparator.comparing(feature -> feature.field().trait() == Field.Trait.IDENTIFYING))
                    .limit(MOST_OTHERS)
                    .forEach(features::add);
        }
        return linear(features);
    }

    /** Those axes alone; none if there is no size among the features. */
    static List<Axis> axesOfSizes(List<Feature> available) {
        List<Feature> features = flowAndSizes(available, MOST_SIZES);
        return features.stream().allMatch(FamiliarityLearner::isOfFlow) ? List.of() : linear(features);
    }

    private static List<Feature> flowAndSizes(List<Feature> available, int dataPackets) {
        int sizes = Math.min(MOST_SIZES, dataPackets);
        return available.stream()
                .filter(feature -> isOfFlow(feature) || (feature.field() == Field.SIZE && feature.packet() < sizes))
                .toList();
    }

    private static List<Axis> linear(List<Feature> features) {
        return features.stream()
                .map(feature -> new Axis(feature, isOfFlow(feature) ? CATEGORY_SCALE : 1, false))
                .toList();
    }

    /** The most important that it reads. */
    private static List<Axis> axesOfRecords(Classifier classifier, List<Validation.Importance> ranking) {
        return ranking.stream()
                .map(importance -> Feature.ofStatistic(importance.name()))
                .filter(classifier.features()::contains)
                .limit(MOST_STATISTICS)
                .map(feature -> new Axis(feature, STATISTIC_SCALE, true))
                .toList();
    }

    private static boolean isOfFlow(Feature feature) {
        return feature.field().scope() == Field.Scope.FLOW;
    }
}
