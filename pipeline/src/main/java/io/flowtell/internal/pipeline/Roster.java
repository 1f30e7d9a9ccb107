package io.flowtell.internal.pipeline;

import io.flowtell.internal.inference.BatchClassifier;
import io.flowtell.internal.inference.Model;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A model, with the numbers that its labels and classifiers have among a run's {@link VerdictNames}. Immutable. */
public final class Roster {
    final Model model;
    final VerdictNames names;

    private final int[] labelNumbers;
    private final int[] classifierNumbers;
    private final List<int[][]> flowClassNumbers = new ArrayList<>();

    public Roster(Model model, VerdictNames names) {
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
            flowClassNumbers.add(names.flowClassNumbers(model.classifiers().get(i)));
        }
    }

    /** What must stand between the classifiers and a sink; null unless the model's flows vote in groups. */
    public @Nullable GroupVoting newVoting(VerdictSink sink) {
        return model.votesInGroups() ? new GroupVoting(sink, names.labelNumber(Model.UNKNOWN)) : null;
    }

    /** For the classifier at this place among the model's. */
    public BatchClassifier newClassifier(int classifier, int batchSize) {
        return new BatchClassifier(
                model,
                classifier,
                batchSize,
                labelNumbers,
                classifierNumbers[classifier],
                flowClassNumbers.get(classifier));
    }
}
