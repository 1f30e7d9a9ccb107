package io.flowtell.internal.training;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.GaussianMixtures;
import io.flowtell.internal.inference.GaussianMixtures.Axis;
import io.flowtell.internal.inference.GaussianMixtures.Component;
import io.flowtell.internal.inference.Validation.Candidate;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** The flow-statistics baseline: a Gaussian mixture for each label over the sizes and gaps of the first data packets. */
public final class GmmMethod extends Method {
    public static final List<String> USUAL_FIELDS = List.of(Field.SIZE.id(), Field.GAP.id());
    public static final int USUAL_PACKETS = 4;

    /** The limits on a label's components that validation chooses from. */
    private static final List<Integer> COMPONENT_LIMITS = List.of(1, 2, 4, 8, 16, 32, 64);

    /** A label with more flows is learnt from a sample, since more would hardly move so few parameters. */
    private static final int MAX_FLOWS = 10_000;

    /** Sizes repeat to the byte, so a component may be as narrow as two bytes. */
    private static final MixtureLearner.Dimension SIZE = new MixtureLearner.Dimension(new Axis(0, false), 4);

    /** Times jitter, so no component is narrower than a quarter of an octave. */
    private static final MixtureLearner.Dimension GAP = new MixtureLearner.Dimension(new Axis(-1, true), 0.0625);

    private record Outcome(int limit, Verdicts verdicts, ConfusionMatrix heldOut, Candidate candidate) {}

    private final List<Feature> features;

    /** Throws {@link IllegalArgumentException} if the set has other fields than size and gap */
    public GmmMethod(FeatureSet set) {
        features = set.features();
        if (!features.stream()
                .allMatch(feature -> USUAL_FIELDS.contains(feature.field().id()))) {
            throw new IllegalArgumentException("gmm reads only the fields size and gap; the pool method takes any");
        }
    }

    @Override
    List<Feature> features() {
        return features;
    }

    @Override
    Learnt learn(Dataset data, CrossValidation validation, long seed, Progress progress) throws IOException {
        int[] columns = data.varyingColumns(features);
        if (columns.length == 0) {
            throw TrainingException.nothingVaries();
        }
        List<Outcome> outcomes = new ArrayList<>();
        validation.fitEach(
                "Validating",
                COMPONENT_LIMITS,
                (limit, split) -> fit(split.training(), columns, limit, seed),
                (limit, fits) -> {
                    Verdicts verdicts = validation.predict(fits);
                    ConfusionMatrix heldOut = validation.score(verdicts);
                    outcomes.add(
                            new Outcome(limit, verdicts, heldOut, Fit.candidate("gmm" + limit, fits, data, heldOut)));
                });
        Outcome best = Collections.max(outcomes, Comparator.comparingDouble(outcome -> outcome.heldOut.weightedF1()));
        progress.onStage("Training", 1);
        Classifier classifier =
                fit(data, columns, best.limit, seed).classifier(best.candidate.name(), data, best.heldOut.weightedF1());
        progress.onStep();
        Candidate served = Candidate.of(classifier, best.heldOut.accuracy(), best.heldOut.macroF1());
        List<Candidate> candidates = outcomes.stream()
                .map(outcome -> outcome.limit == best.limit ? served : outcome.candidate)
                .toList();
        return new Learnt(List.of(classifier), List.of(best.verdicts), List.of(), candidates, List.of());
    }

    /** Every label must have a flow, which {@link Folds} sees to. */
    private static Fit fit(Dataset data, int[] columns, int limit, long seed) {
        List<MixtureLearner.Dimension> dimensions = Arrays.stream(columns)
                .mapToObj(column -> data.columns().get(column).field() == Field.GAP ? GAP : SIZE)
                .toList();
        Random random = new Random(seed);
        List<List<Component>> mixtures = new ArrayList<>();
        while (mixtures.size() < data.labels().size()) {
            Dataset flows = data.rows(row -> data.examples().get(row).label() == mixtures.size());
            int stride = Math.ceilDiv(flows.size(), MAX_FLOWS);
            float[] sample = flows.rows(row -> row % stride == 0).matrix(columns);
            mixtures.add(
                    new MixtureLearner(dimensions, sample).fit(limit, (double) flows.weight() / data.weight(), random));
        }
        List<Axis> axes =
                dimensions.stream().map(MixtureLearner.Dimension::axis).toList();
        return new Fit(
                new GaussianMixtures(axes, mixtures),
                Arrays.stream(columns).boxed().toList());
    }
}
