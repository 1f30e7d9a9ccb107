package io.flowtell.internal.training;

import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.inference.Calibration;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.Clusters;
import io.flowtell.internal.inference.Familiarity;
import io.flowtell.internal.inference.Model;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Trains a model: gathers the flows, lets a {@link Method} learn from them, and teaches its classifiers their limits. */
public final class Trainer {
    private Trainer() {}

    /** The same captures, method and settings give the same model, byte for byte. */
    public static Model train(LabelledData captures, Method method, TrainingSettings settings, Progress progress)
            throws IOException {
        method.checkMachine();
        List<String> notes = new ArrayList<>();
        Dataset all = gather(captures, method, settings, notes, progress);
        long partialFlows =
                all.rows(row -> all.examples().get(row).facts().partial()).size();
        boolean knowsPartialFlows = Feature.areOfRecords(all.columns())
                || partialFlows >= ValidationReport.FEW_FLOWS
                || needsPartialFlows(all);
        Dataset usable = knowsPartialFlows ? all : withoutPartialFlows(all);
        if (!knowsPartialFlows) {
            notes.add("TCP flows without a handshake will be labelled unknown: the captures had too few to learn from ("
                    + partialFlows + ").");
        }
        List<String> declared = captures.declaredLabels();
        ValidationReport.note(
                notes, declared, label -> !usable.labels().contains(declared.get(label)), "Left out for lack of flows");
        if (usable.labels().size() < 2) {
            throw new TrainingException(
                    captures.byNames()
                            ? "training needs " + FlowSample.LEAST_NAMED_FLOWS
                                    + " named flows of one application, and some of another; record more traffic"
                            : "training needs flows of at least two labels; add other traffic");
        }
        Dataset data = new HelloPadding(usable.columns(), settings.seed()).addCopies(usable);
        Holdout folds = method.holdOut(data, captures.rowOrder(), settings.seed());
        CrossValidation validation = new CrossValidation(data, folds, progress);
        Method.Learnt learnt = method.learn(data, validation, settings.seed(), progress);
        List<Classifier> classifiers = IntStream.range(0, learnt.classifiers().size())
                .parallel()
                .mapToObj(i -> withLimits(learnt, i, data, validation, settings.unknownRate()))
                .toList();
        if (settings.unknownRate() > 0) {
            notes.add("Unfamiliar flows will be labelled unknown, as at most "
                    + BigDecimal.valueOf(settings.unknownRate())
                            .movePointRight(2)
                            .stripTrailingZeros()
                            .toPlainString()
                    + "% of the held-out ones would be. The scores are from before that.");
        }
        return new Model(
                data.labels(),
                method.rules(settings.decoding()),
                knowsPartialFlows,
                classifiers,
                ValidationReport.of(data, folds, validation, learnt, notes));
    }

    /** Adds notes on how the flows were labelled and sampled. */
    static Dataset gather(
            LabelledData captures, Method method, TrainingSettings settings, List<String> notes, Progress progress)
            throws IOException {
        List<Feature> columns = ExampleCollector.columns(method.features());
        FlowSample sample = new FlowSample(method::mostFlows, captures.byNames(), settings.seed());
        LabelRuns runs = new LabelRuns(captures, columns, sample);
        String labelled = ExampleCollector.collect(captures, columns, method.rules(settings.decoding()), runs, progress)
                .describe();
        if (!labelled.isEmpty()) {
            notes.add(labelled);
        }

        Dataset data = sample.toDataset(columns);
        notes.addAll(sample.notes());
        notes.addAll(runs.cautions());
        return data;
    }

    /** What makes a flow for these features. Statistics are those of a record, so their records are cut as other tools cut them. */
    public static FlowRules rules(List<Feature> features, DecodeRules decoding) {
        if (Feature.windowLength(features) > 1) {
            return FlowRules.FOR_WINDOWS.withDecoding(decoding);
        }
        return (Feature.areOfRecords(features) ? FlowRules.FOR_RECORDS : FlowRules.DEFAULT).withDecoding(decoding);
    }

    /** Whether some label has no other flows. */
    private static boolean needsPartialFlows(Dataset data) {
        return withoutPartialFlows(data).labels().size() < data.labels().size();
    }

    private static Dataset withoutPartialFlows(Dataset data) {
        return data.rows(row -> !data.examples().get(row).facts().partial()).withoutUnusedLabels();
    }

    /** Confidence is calibrated on the flows that are not turned away, since only those get one. */
    private static Classifier withLimits(
            Method.Learnt learnt, int member, Dataset data, CrossValidation validation, double unknownRate) {
        Classifier classifier = learnt.classifiers().get(member);
        Verdicts verdicts = learnt.heldOut().get(member);
        List<Example> heldOut = validation.heldOut();
        Familiarity familiarity = null;
        IntStream kept = IntStream.range(0, heldOut.size());
        Clusters clusters = classifier.clusters();
        if (unknownRate > 0 && clusters != null && classifier.hasThumbprints()) {
            float[] distances = ClusterLearner.distances(clusters, heldOut, data.columns());
            float limit = new Limits(heldOut, distances, unknownRate).overall();
            clusters = clusters.withLimit(limit);
            kept = kept.filter(flow -> distances[flow] <= limit);
        } else if (unknownRate > 0) {
            FamiliarityLearner learner = new FamiliarityLearner(classifier, data.columns(), learnt.ranking());
            float[] strangeness = learner.strangeness(validation, verdicts);
            List<Float> limits = new Limits(heldOut, strangeness, unknownRate)
                    .byClass(verdicts::classOf, data.labels().size());
            familiarity = learner.fit(data, limits);
            kept = kept.filter(flow -> strangeness[flow] <= limits.get(verdicts.classOf(flow)));
        }
        Calibration calibration = Calibrator.fit(kept.mapToObj(flow -> new Calibrator.Outcome(
                        verdicts.confidence(flow),
                        verdicts.classOf(flow) == heldOut.get(flow).label(),
                        heldOut.get(flow).weight()))
                .toList());
        return new Classifier(
                classifier.name(),
                classifier.features(),
                classifier.predictor(),
                classifier.f1(),
                calibration,
                familiarity,
                clusters);
    }
}
