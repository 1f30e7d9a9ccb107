package io.flowtell.training;

import io.flowtell.encoder.FlowRules;
import io.flowtell.inference.Model;
import io.flowtell.inference.Validation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Trains a model: gathers the flows, lets a {@link Method} learn from them, and reports how far to trust the result. */
public final class Trainer {
    /** With fewer flows of a kind, a model neither learns it nor is measured on it reliably. */
    private static final int FEW_FLOWS = 20;

    private Trainer() {}

    /** The same captures, method and seed give the same model, byte for byte. */
    public static Model train(LabelledCaptures captures, Method method, FlowRules rules, long seed, Progress progress)
            throws IOException {
        method.checkMachine();
        Dataset all = ExampleCollector.collect(captures, method.features(), rules, progress);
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
        Method.Learnt learnt = method.learn(data, new CrossValidation(data, folds, progress), seed, progress);
        notes.addAll(learnt.notes());
        return new Model(
                data.labels(),
                rules,
                knowsPartialFlows,
                learnt.classifiers(),
                validation(data.labels(), folds, learnt, notes));
    }

    /** Whether some label has no other flows. */
    private static boolean needsPartialFlows(Dataset data) {
        return data.rows(row -> !data.examples().get(row).partial)
                        .withoutUnusedLabels()
                        .labels()
                        .size()
                < data.withoutUnusedLabels().labels().size();
    }

    private static Validation validation(List<String> labels, Folds folds, Method.Learnt learnt, List<String> notes) {
        ConfusionMatrix heldOut = learnt.heldOut();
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
        return new Validation(method, learnt.ranking(), learnt.candidates(), classes, notes);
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
