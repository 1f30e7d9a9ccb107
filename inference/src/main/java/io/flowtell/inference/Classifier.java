package io.flowtell.inference;

import io.flowtell.encoder.Feature;
import io.flowtell.encoder.PacketNeeds;
import java.util.List;

/**
 * One member of a model's pool. Immutable.
 *
 * @param name what each of its verdicts carries
 * @param features one for each feature of the predictor
 * @param f1 its weighted F1 on held-out flows
 */
public record Classifier(String name, List<Feature> features, Predictor predictor, double f1) {
    private static final double ENCODE_NS_PER_COLUMN = 4;
    private static final double ENCODE_NS_PER_VALUE = 1;

    public Classifier {
        features = List.copyOf(features);
        if (features.size() != predictor.featureCount() || !(f1 >= 0 && f1 <= 1)) {
            throw new IllegalArgumentException("a classifier's features or score are out of range");
        }
    }

    public PacketNeeds needs() {
        return PacketNeeds.of(features);
    }

    /** As {@link Predictor#estimateNs}, with the encoding. */
    public double estimateNs(int rows) {
        return features.size() * (ENCODE_NS_PER_COLUMN + rows * ENCODE_NS_PER_VALUE) + predictor.estimateNs(rows);
    }
}
