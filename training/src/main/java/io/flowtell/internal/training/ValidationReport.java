package io.flowtell.internal.training;

import io.flowtell.internal.inference.Validation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Says what the held-out flows showed of a model's first classifier, and how far that can be trusted. */
final class ValidationReport {
    /** With fewer flows of a kind, a model neither learns it nor is measured on it reliably. */
    static final int FEW_FLOWS = 20;

    private ValidationReport() {}

    /** @param earlierNotes those on the data */
    static Validation of(
            Dataset data, Holdout folds, CrossValidation validation, Method.Learnt learnt, List<String> earlierNotes) {
        List<String> labels = data.labels();
        Verdicts verdicts = learnt.heldOut().getFirst();
        ConfusionMatrix heldOut = validation.score(verdicts, example -> !example.padded());
        List<Validation.ClassScore> classes = IntStream.range(0, labels.size())
                .mapToObj(label -> new Validation.ClassScore(
                        folds.flows(label),
                        folds.captures(label),
                        heldOut.flows(label) > 0 ? heldOut.f1(label) : Double.NaN))
                .toList();
        List<String> notes = new ArrayList<>(earlierNotes);
        notes.addAll(learnt.notes());
        if (validation.heldOut().stream().anyMatch(Example::padded)) {
            ConfusionMatrix padded = validation.score(
                    verdicts, example -> example.padded() || !example.facts().showsHello());
            notes.add(String.format(
                    Locale.ROOT,
                    "Weighted F1 is %.3f on the flows as they were, and %.3f with ClientHellos padded as Encrypted ClientHello"
                            + " would; expect no more than the second where names are encrypted. The classifiers' scores count both.",
                    heldOut.weightedF1(),
                    padded.weightedF1()));
        }
        note(
                notes,
                labels,
                label -> folds.captures(label) == 1 && heldOut.flows(label) > 0,
                "One capture only, so validated on other flows of that same capture; expect less on new traffic");
        note(
                notes,
                labels,
                label -> folds.cutsCaptures(label) && heldOut.flows(label) > 0,
                "Too few captures to hold whole ones out, so validated on other flows of the same captures; expect less on new traffic");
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
        long validated = validation.heldOut().stream()
                .filter(example -> !example.padded())
                .count();
        return new Validation(
                validated + " flows, " + folds.describe(),
                learnt.ranking(),
                learnt.candidates(),
                classes,
                notes,
                Provenances.of(data.rows(row -> !data.examples().get(row).padded())));
    }

    static void note(List<String> notes, List<String> labels, IntPredicate applies, String text) {
        List<String> named = IntStream.range(0, labels.size())
                .filter(applies)
                .mapToObj(labels::get)
                .toList();
        if (!named.isEmpty()) {
            notes.add(text + ": " + Shortcuts.list(named) + ".");
        }
    }
}
