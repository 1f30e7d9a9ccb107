package io.flowtell.training;

import io.flowtell.encoder.Feature;
import io.flowtell.encoder.FlowRules;
import io.flowtell.inference.Classifier;
import io.flowtell.inference.Model;
import io.flowtell.inference.Tree;
import io.flowtell.inference.TreeEnsemble;
import io.flowtell.inference.Validation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Trains a model: validates each feature set on held-out captures, chooses one, and fits it on all the flows. */
public final class Trainer {
    /** The weighted F1 that a demanding feature set must gain, since what it learns travels less well. */
    static final double REQUIRED_GAIN = 0.02;

    /** With fewer flows of a kind, a model neither learns it nor is measured on it reliably. */
    private static final int FEW_FLOWS = 20;

    private Trainer() {}

    /** The same captures, feature sets and seed give the same model, byte for byte. */
    public static Model train(
            LabelledCaptures captures, List<FeatureSet> candidates, FlowRules rules, long seed, Progress progress)
            throws IOException {
        LightGbm learner = new LightGbm(seed);
        List<Feature> features =
                candidates.stream().flatMap(set -> set.features().stream()).toList();
        Dataset all = ExampleCollector.collect(captures, features, rules, progress);
        List<String> notes = new ArrayList<>();
        long partialFlows =
                all.examples().stream().filter(example -> example.partial).count();
        boolean knowsPartialFlows = partialFlows >= FEW_FLOWS || needsPartialFlows(all);
        Dataset data = all.rows(row -> knowsPartialFlows || !all.examples().get(row).partial)
                .withoutUnusedLabels();
        if (!knowsPartialFlows) {
            notes.add("TCP flows without a handshake will be labelled unknown: the captures had too few to learn from ("
                    + partialFlows + ").");
        }
        note(
                notes,
                all.labels(),
                label -> !data.labels().contains(all.labels().get(label)),
                "Left out for lack of flows");
        if (data.labels().size() < 2) {
            throw new TrainingException("training needs flows of at least two labels; add a folder of other traffic");
        }

        Folds folds = new Folds(data, seed);
        List<CrossValidation.Result> results = new CrossValidation(data, folds, learner).run(candidates, progress);
        if (results.isEmpty()) {
            throw new TrainingException("all flows look the same in these features; choose others");
        }
        CrossValidation.Result chosen = choose(results);
        progress.onStage("Training " + chosen.features().name(), chosen.rounds());
        TreeEnsemble trees = learner.fit(data, chosen.columns(), chosen.rounds(), progress::onStep);

        int[] used = usedFeatures(trees);
        if (used.length == 0) {
            throw new TrainingException(
                    "found nothing that tells the labels apart; record more traffic or choose other features");
        }
        Classifier classifier = new Classifier(
                chosen.features().name(),
                Arrays.stream(used)
                        .mapToObj(feature -> data.columns().get(chosen.columns()[feature]))
                        .toList(),
                renumbered(trees, used),
                f1(chosen));
        return new Model(
                data.labels(),
                rules,
                knowsPartialFlows,
                List.of(classifier),
                validation(data.labels(), folds, results, chosen, notes));
    }

    /**
     * The best set among those that earn what they ask for. Host-dependent fields must gain over every set without them,
     * and a wait for more packets over every set that asks for neither.
     */
    static CrossValidation.Result choose(List<CrossValidation.Result> results) {
        double bestPortable = bestF1(results, set -> !set.dependsOnHost());
        double bestModest = bestF1(results, set -> !set.dependsOnHost() && !set.waitsLong());
        return results.stream()
                .filter(result -> !result.features().dependsOnHost() || f1(result) >= bestPortable + REQUIRED_GAIN)
                .filter(result -> !result.features().waitsLong() || f1(result) >= bestModest + REQUIRED_GAIN)
                .max(Comparator.comparingDouble(Trainer::f1))
                .orElseThrow();
    }

    private static double bestF1(List<CrossValidation.Result> results, Predicate<FeatureSet> among) {
        return results.stream()
                .filter(result -> among.test(result.features()))
                .mapToDouble(Trainer::f1)
                .max()
                .orElse(Double.NEGATIVE_INFINITY);
    }

    private static double f1(CrossValidation.Result result) {
        return result.heldOut().weightedF1();
    }

    /** Whether some label has no other flows. */
    private static boolean needsPartialFlows(Dataset data) {
        return data.rows(row -> !data.examples().get(row).partial)
                        .withoutUnusedLabels()
                        .labels()
                        .size()
                < data.withoutUnusedLabels().labels().size();
    }

    private static int[] usedFeatures(TreeEnsemble trees) {
        return trees.trees().stream()
                .flatMap(tree -> tree.splits().stream())
                .mapToInt(Tree.Split::feature)
                .distinct()
                .sorted()
                .toArray();
    }

    /** Drops the features that no split reads, so that serving neither encodes nor waits for them. */
    private static TreeEnsemble renumbered(TreeEnsemble ensemble, int[] used) {
        List<Tree> trees = new ArrayList<>();
        for (Tree tree : ensemble.trees()) {
            List<Tree.Split> splits = tree.splits().stream()
                    .map(split -> new Tree.Split(
                            Arrays.binarySearch(used, split.feature()),
                            split.threshold(),
                            split.missing(),
                            split.leftLeaves()))
                    .toList();
            trees.add(new Tree(tree.classIndex(), splits, tree.leafValues()));
        }
        return new TreeEnsemble(ensemble.classCount(), used.length, trees);
    }

    private static Validation validation(
            List<String> labels,
            Folds folds,
            List<CrossValidation.Result> results,
            CrossValidation.Result chosen,
            List<String> notes) {
        List<Validation.Candidate> candidates = results.stream()
                .map(result -> new Validation.Candidate(
                        result.features().name(),
                        result.heldOut().accuracy(),
                        result.heldOut().weightedF1(),
                        result.heldOut().macroF1()))
                .toList();
        ConfusionMatrix heldOut = chosen.heldOut();
        List<Validation.ClassScore> classes = IntStream.range(0, labels.size())
                .mapToObj(label -> new Validation.ClassScore(
                        folds.flows(label),
                        folds.captures(label),
                        heldOut.flows(label) > 0 ? heldOut.f1(label) : Double.NaN))
                .toList();
        note(
                notes,
                labels,
                label -> folds.captures(label) == 1 && heldOut.flows(label) > 0,
                "One capture only, so validated on other flows of that same capture; expect less on new traffic");
        note(
                notes,
                labels,
                label -> heldOut.flows(label) == 0,
                "Learnt but not validated, since nothing could be held out");
        note(
                notes,
                labels,
                label -> folds.flows(label) < FEW_FLOWS,
                "Fewer than " + FEW_FLOWS + " flows, so both the model and its score are unreliable");
        boolean wholeCaptures = IntStream.range(0, labels.size()).anyMatch(label -> folds.captures(label) > 1);
        String method =
                heldOut.flows() + " flows, in " + (wholeCaptures ? "captures" : "runs of time") + " held out in turn";
        return new Validation(method, candidates, classes, notes);
    }

    private static void note(List<String> notes, List<String> labels, IntPredicate applies, String text) {
        List<String> named = IntStream.range(0, labels.size())
                .filter(applies)
                .mapToObj(labels::get)
                .toList();
        if (!named.isEmpty()) {
            notes.add(text + ": " + String.join(", ", named) + ".");
        }
    }
}
