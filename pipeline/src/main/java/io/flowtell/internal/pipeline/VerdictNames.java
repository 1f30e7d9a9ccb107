package io.flowtell.internal.pipeline;

import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.Model;
import java.util.ArrayList;
import java.util.List;

/**
 * What {@link Flow#label} and {@link Flow#classifier} stand for. It starts with one model's numbers. Names are only ever
 * added, so a flow keeps its meaning when the model is replaced. A classifier has one more number for each class of flow that it
 * names, which spares every flow a field. Thread-safe.
 */
public final class VerdictNames {
    private final boolean hasFlowClasses;
    private volatile List<String> labels;
    private volatile List<String> classifiers = List.of();
    private volatile List<String> flowClasses = List.of();

    public VerdictNames(Model model) {
        labels = model.verdictLabels();
        hasFlowClasses = !model.best().flowClasses().isEmpty();
        for (Classifier classifier : model.classifiers()) {
            classifierNumber(classifier.name());
        }
        for (Classifier classifier : model.classifiers()) {
            flowClassNumbers(classifier);
        }
    }

    /** All so far, by number. */
    public List<String> labels() {
        return labels;
    }

    public List<String> classifiers() {
        return classifiers;
    }

    /** For each number of {@link #classifiers}, and empty for most. */
    public List<String> flowClasses() {
        return flowClasses;
    }

    /** Whether the first model names classes of flow. */
    public boolean hasFlowClasses() {
        return hasFlowClasses;
    }

    /**
     * Adds the label if it is new.
     *
     * @throws IllegalArgumentException if a flow could not hold its number
     */
    public synchronized int labelNumber(String label) {
        if (!labels.contains(label)) {
            labels = plus(labels, label);
        }
        return labels.indexOf(label);
    }

    /** As {@link #labelNumber}. */
    public int classifierNumber(String classifier) {
        return number(classifier, "");
    }

    /** As {@link #classifierNumber}, by label and flow class. */
    int[][] flowClassNumbers(Classifier classifier) {
        int[][] numbers = new int[classifier.flowClasses().size()][];
        for (int label = 0; label < numbers.length; label++) {
            numbers[label] = classifier.flowClasses().get(label).stream()
                    .mapToInt(cluster -> number(classifier.name(), cluster.name()))
                    .toArray();
        }
        return numbers;
    }

    private synchronized int number(String classifier, String flowClass) {
        for (int number = 0; number < classifiers.size(); number++) {
            if (classifiers.get(number).equals(classifier)
                    && flowClasses.get(number).equals(flowClass)) {
                return number;
            }
        }
        // First, so that whoever finds the classifier finds its flow class.
        flowClasses = plus(flowClasses, flowClass);
        classifiers = plus(classifiers, classifier);
        return classifiers.size() - 1;
    }

    private static List<String> plus(List<String> names, String name) {
        if (names.size() > Character.MAX_VALUE) {
            throw new IllegalArgumentException("this run has seen too many different names; restart it");
        }
        List<String> more = new ArrayList<>(names);
        more.add(name);
        return List.copyOf(more);
    }
}
