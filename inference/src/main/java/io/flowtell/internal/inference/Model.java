package io.flowtell.internal.inference;

import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.encoder.PacketNeeds;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Everything needed to label flows as they were labelled in training. Immutable.
 *
 * @param labels one for each class of the classifiers
 * @param knowsPartialFlows whether it was trained on TCP flows without a handshake; if not, it calls them unknown
 * @param classifiers the pool: the {@link #best}, then the cheaper ones, highest F1 first
 */
public record Model(
        List<String> labels,
        FlowRules rules,
        boolean knowsPartialFlows,
        List<Classifier> classifiers,
        Validation validation) {
    /** The label of flows that the model cannot judge. */
    public static final String UNKNOWN = "unknown";

    /** A flow keeps its label's number in 16 bits. */
    private static final int MAX_LABELS = Character.MAX_VALUE;

    /** Classifiers share trees in a file, so this bounds the memory that a small file can ask for. */
    static final int MAX_CLASSIFIERS = 64;

    public Model {
        labels = List.copyOf(labels);
        classifiers = List.copyOf(classifiers);
        if (labels.isEmpty()
                || labels.size() > MAX_LABELS
                || labels.size() != validation.classes().size()
                || labels.size() != new HashSet<>(labels).size()) {
            throw new IllegalArgumentException("the labels are repeated, or too few or too many");
        }
        if (classifiers.isEmpty() || classifiers.size() > MAX_CLASSIFIERS) {
            throw new IllegalArgumentException("the classifiers are too few or too many");
        }
        Set<String> names = new HashSet<>();
        double lowestF1 = 1;
        for (Classifier classifier : classifiers) {
            if (classifier.predictor().classCount() != labels.size()
                    || !names.add(classifier.name())
                    || classifier.f1() > lowestF1) {
                throw new IllegalArgumentException("a classifier is repeated, out of order, or has other classes");
            }
            if (classifiers.size() > 1 && Feature.windowLength(classifier.inputs()) > 1) {
                throw new IllegalArgumentException("a classifier of sequences is not alone in its pool");
            }
            lowestF1 = names.size() == 1 ? 1 : classifier.f1();
        }
    }

    /**
     * The classifier to use when cost does not matter. Another may have a higher F1, but was picked from many by that very
     * score.
     */
    public Classifier best() {
        return classifiers.getFirst();
    }

    /** Whether flows between two hosts on consecutive client ports vote together, for which one worker must see them all. */
    public boolean votesInGroups() {
        return best().has(Clusters.Kind.THUMBPRINTS_AND_GROUPS);
    }

    /** Whether it reads the earlier flows of a flow's client, for which one worker must see them all. */
    public boolean readsWindows() {
        return Feature.windowLength(best().inputs()) > 1;
    }

    /** Whether a classifier's verdict on such a flow counts; if not, the flow is unknown. */
    public boolean canJudge(boolean opaque, boolean partial) {
        return !opaque && (knowsPartialFlows || !partial);
    }

    /** What a waiting flow must keep for any of the classifiers to decide it. */
    public PacketNeeds needs() {
        PacketNeeds needs = new PacketNeeds(0, 0);
        for (Classifier classifier : classifiers) {
            needs = needs.or(classifier.needs());
        }
        return needs;
    }

    /**
     * The same model with a pool of one.
     *
     * @throws IllegalArgumentException if it has no classifier of that name
     */
    public Model only(String name) {
        for (Classifier classifier : classifiers) {
            if (classifier.name().equals(name)) {
                return new Model(labels, rules, knowsPartialFlows, List.of(classifier), validation);
            }
        }
        throw new IllegalArgumentException("the model has no classifier '" + name + "' (flowtell inspect lists them)");
    }

    /**
     * The same model with another name for a flow class.
     *
     * @param number among the label's, from 1
     * @throws IllegalArgumentException if it has no such class
     */
    public Model withFlowClassNamed(String label, int number, String name) {
        Clusters clusters = best().clusters();
        if (clusters == null || clusters.kind() != Clusters.Kind.FLOW_CLASSES) {
            throw new IllegalArgumentException("the model has no flow classes; train one with --method two-phase");
        }
        int index = labels.stream()
                .filter(label::equalsIgnoreCase)
                .findFirst()
                .map(labels::indexOf)
                .orElse(-1);
        if (index < 0 || number < 1 || number > clusters.byLabel().get(index).size()) {
            throw new IllegalArgumentException(
                    "the model has no flow class " + label + "/" + number + " (flowtell inspect lists them)");
        }
        List<Classifier> changed = new ArrayList<>(classifiers);
        changed.set(0, best().withClusters(clusters.renamed(index, number - 1, name)));
        return new Model(labels, rules, knowsPartialFlows, changed, validation);
    }

    /** The same model, also doing what these rules ask for. */
    public Model alsoDecoding(DecodeRules asked) {
        return new Model(
                labels, rules.withDecoding(rules.decoding().or(asked)), knowsPartialFlows, classifiers, validation);
    }

    /** What a verdict's label number indexes: the labels, then {@link #UNKNOWN} unless it is one of them. */
    public List<String> verdictLabels() {
        List<String> all = new ArrayList<>(labels);
        if (!all.contains(UNKNOWN)) {
            all.add(UNKNOWN);
        }
        return List.copyOf(all);
    }
}
