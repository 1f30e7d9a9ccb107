package io.flowtell.pipeline;

import io.flowtell.inference.BatchClassifier;
import io.flowtell.inference.Model;
import java.util.List;

/** A model, with the numbers that its labels and classifiers have among a run's {@link VerdictNames}. Immutable. */
final class Roster {
    final Model model;
    final VerdictNames names;

    private final int[] labelNumbers;
    private final int[] classifierNumbers;

    Roster(Model model, VerdictNames names) {
        this.model = model;
        this.names = names;
        List<String> labels = model.verdictLabels();
        labelNumbers = new int[labels.size()];
        for (int i = 0; i < labelNumbers.length; i++) {
            labelNumbers[i] = names.labelNumber(labels.get(i));
        }
        classifierNumbers = new int[model.classifiers().size()];
        for (int i = 0; i < classifierNumbers.length; i++) {
            classifierNumbers[i] =
                    names.classifierNumber(model.classifiers().get(i).name());
        }
    }

    /** @param classifier its place among the model's */
    BatchClassifier newClassifier(int classifier, int batchSize) {
        return new BatchClassifier(model, classifier, batchSize, labelNumbers, classifierNumbers[classifier]);
    }
}
