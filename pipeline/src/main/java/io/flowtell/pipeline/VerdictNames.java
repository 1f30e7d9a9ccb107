package io.flowtell.pipeline;

import io.flowtell.encoder.Flow;
import io.flowtell.inference.Classifier;
import io.flowtell.inference.Model;
import java.util.ArrayList;
import java.util.List;

/**
 * What {@link Flow#label} and {@link Flow#classifier} stand for. It starts with one model's numbers. Names are only ever
 * added, so a flow keeps its meaning when the model is replaced. Thread-safe.
 */
public final class VerdictNames {
    private volatile List<String> labels;
    private volatile List<String> classifiers;

    public VerdictNames(Model model) {
        labels = model.verdictLabels();
        List<String> names = new ArrayList<>();
        for (Classifier classifier : model.classifiers()) {
            names.add(classifier.name());
        }
        classifiers = List.copyOf(names);
    }

    /** All so far, by number. */
    public List<String> labels() {
        return labels;
    }

    public List<String> classifiers() {
        return classifiers;
    }

    /**
     * Adds the label if it is new.
     *
     * @throws IllegalArgumentException if a flow could not hold its number
     */
    public synchronized int labelNumber(String label) {
        labels = including(labels, label);
        return labels.indexOf(label);
    }

    /** As {@link #labelNumber}. */
    public synchronized int classifierNumber(String classifier) {
        classifiers = including(classifiers, classifier);
        return classifiers.indexOf(classifier);
    }

    private static List<String> including(List<String> names, String name) {
        if (names.contains(name)) {
            return names;
        }
        if (names.size() > Character.MAX_VALUE) {
            throw new IllegalArgumentException("this run has seen too many different names; restart it");
        }
        List<String> more = new ArrayList<>(names);
        more.add(name);
        return List.copyOf(more);
    }
}
