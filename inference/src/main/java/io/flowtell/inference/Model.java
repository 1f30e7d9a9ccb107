package io.flowtell.inference;

import io.flowtell.capture.DecodeRules;
import io.flowtell.encoder.Feature;
import io.flowtell.encoder.FlowRules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/**
 * Everything needed to label flows as they were labelled in training. Immutable.
 *
 * @param name the name of the feature set, which each verdict carries
 * @param labels one for each class of the trees
 * @param features one for each feature of the trees
 * @param knowsPartialFlows whether it was trained on TCP flows without a handshake; if not, it calls them unknown
 */
public record Model(
        String name,
        List<String> labels,
        List<Feature> features,
        FlowRules rules,
        boolean knowsPartialFlows,
        TreeEnsemble trees,
        Validation validation) {
    /** The label of flows that the model cannot judge. */
    public static final String UNKNOWN = "unknown";

    public Model {
        labels = List.copyOf(labels);
        features = List.copyOf(features);
        if (labels.isEmpty()
                || labels.size() != trees.classCount()
                || labels.size() != validation.classes().size()
                || labels.size() != new HashSet<>(labels).size()
                || features.size() != trees.featureCount()) {
            throw new IllegalArgumentException("the labels or features do not match the trees");
        }
    }

    /** The same model, also doing what these rules ask for. */
    public Model alsoDecoding(DecodeRules asked) {
        return new Model(
                name,
                labels,
                features,
                rules.withDecoding(rules.decoding().or(asked)),
                knowsPartialFlows,
                trees,
                validation);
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
