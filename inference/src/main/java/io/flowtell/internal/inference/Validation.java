package io.flowtell.internal.inference;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.encoder.PacketNeeds;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * How well training expects a model to do.
 *
 * @param method one line on what was held out
 * @param ranking the best classifier's fields, most important per bit first; empty if training ranked none
 * @param candidates every classifier that was tried, the served ones among them
 * @param classes the best classifier's result for each label, in the labels' order
 * @param notes what the reader should know about the estimate or the model, a sentence each
 */
public record Validation(
        String method,
        List<Importance> ranking,
        List<Candidate> candidates,
        List<ClassScore> classes,
        List<String> notes,
        Provenance provenance) {
    /**
     * How much a classifier depends on a field, or on one statistic.
     *
     * @param name a {@link Feature#group}
     * @param f1Drop the weighted F1 that is lost when held-out flows swap its values; for a recurrent network, its mutual
     *     information with the label instead, in bits
     * @param usage the share of the training flows that met a split on it; NaN if the learner does not say
     */
    public record Importance(Field field, String name, double f1Drop, double usage) {
        public Importance(Field field, double f1Drop) {
            this(field, field.id(), f1Drop, Double.NaN);
        }

        public double perBit() {
            return f1Drop / field.width();
        }
    }

    /**
     * A classifier's scores on held-out flows.
     *
     * @param packets how many packets, or data packets, it reads; 0 for whole records
     * @param parts its trees, the components of its mixtures, the rows among which it finds neighbours, or its units in a direction
     * @param costNs the estimated time to encode and score one flow of a usual batch
     */
    public record Candidate(
            String name,
            List<String> fields,
            int packets,
            int parts,
            double accuracy,
            double weightedF1,
            double macroF1,
            double costNs) {
        private static final int USUAL_BATCH = 256;

        public Candidate {
            fields = List.copyOf(fields);
        }

        /** Describes a classifier, with the two scores that it does not carry itself. */
        public static Candidate of(Classifier classifier, double accuracy, double macroF1) {
            PacketNeeds needs = Feature.areOfRecords(classifier.features()) ? null : classifier.needs();
            return new Candidate(
                    classifier.name(),
                    classifier.features().stream()
                            .sorted(Comparator.comparing(Feature::field))
                            .map(Feature::group)
                            .distinct()
                            .toList(),
                    needs == null ? 0 : Math.max(1, Math.max(needs.headerPackets(), needs.dataPackets())),
                    switch (classifier.predictor()) {
                        case TreeEnsemble ensemble -> ensemble.trees().size();
                        case GaussianMixtures mixtures -> mixtures.componentCount();
                        case Forest forest -> forest.trees().size();
                        case Neighbours neighbours -> neighbours.size();
                        case RecurrentNetwork network -> network.weights().units();
                    },
                    accuracy,
                    classifier.f1(),
                    macroF1,
                    classifier.estimateScoringNs(USUAL_BATCH) / USUAL_BATCH);
        }
    }

    /** One label's training data, and its F1: NaN if none of its flows could be held out. */
    public record ClassScore(long flows, int captures, double f1) {}

    /** Of a model that nothing was held out for. */
    public static Validation none(String why, int labels, List<String> notes) {
        return new Validation(
                why,
                List.of(),
                List.of(),
                Collections.nCopies(labels, new ClassScore(0, 0, Double.NaN)),
                notes,
                Provenance.NONE);
    }

    public Validation {
        for (int label : provenance.labelOfService().values()) {
            if (label < 0 || label >= classes.size()) {
                throw new IllegalArgumentException("a port has a label that the model lacks");
            }
        }
        ranking = List.copyOf(ranking);
        candidates = List.copyOf(candidates);
        classes = List.copyOf(classes);
        notes = List.copyOf(notes);
    }
}
