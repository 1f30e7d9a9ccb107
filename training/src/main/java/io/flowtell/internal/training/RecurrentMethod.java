package io.flowtell.internal.training;

import static java.util.Objects.requireNonNull;

import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.encoder.Statistic;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.RecurrentWeights;
import io.flowtell.internal.inference.Validation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One recurrent network over the statistics of each client's latest flows. */
public final class RecurrentMethod extends Method {
    public static final int USUAL_LENGTH = 115;
    public static final int USUAL_EPOCHS = 20;

    private static final int MAX_EPOCHS = 1000;
    private static final int UNITS = 64;
    private static final double DROPOUT = 0.2;

    /** About 200 MB of windows, and twice that while they are sampled or masked. */
    private static final int MOST_VALUES = 50_000_000;

    private static final int MOST_FLOWS = 100_000;

    /** The four networks. */
    public enum Network {
        GRU(RecurrentWeights.Cell.GRU, false),
        BIGRU(RecurrentWeights.Cell.GRU, true),
        LSTM(RecurrentWeights.Cell.LSTM, false),
        BILSTM(RecurrentWeights.Cell.LSTM, true);

        private final RecurrentWeights.Cell cell;
        private final boolean bidirectional;

        Network(RecurrentWeights.Cell cell, boolean bidirectional) {
            this.cell = cell;
            this.bidirectional = bidirectional;
        }

        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Finds what fits the networks. It may be called more than once. */
    public interface Engine {
        NetworkTrainer load() throws IOException;
    }

    private record Epoch(int number, Fit fit, ConfusionMatrix validation) {}

    private final Network network;
    private final FeatureSet set;
    private final List<Feature> window;
    private final int length;
    private final int epochs;
    private final Engine engine;

    /**
     * Throws {@link IllegalArgumentException} if the length or the epochs are out of range.
     *
     * @param set of statistics
     */
    public RecurrentMethod(Network network, FeatureSet set, int length, int epochs, Engine engine) {
        if (epochs < 1 || epochs > MAX_EPOCHS) {
            throw new IllegalArgumentException("the number of epochs must be from 1 to " + MAX_EPOCHS);
        }
        this.network = network;
        this.set = set;
        this.length = length;
        this.epochs = epochs;
        this.engine = engine;
        window = Feature.window(set.features(), length);
    }

    RecurrentMethod ofSingleFlows() {
        return new RecurrentMethod(network, set, 1, epochs, engine);
    }

    @Override
    void checkMachine() throws IOException {
        engine.load();
    }

    @Override
    int mostFlows(int classes) {
        return Math.min(MOST_FLOWS, MOST_VALUES / (window.size() + length));
    }

    @Override
    List<Feature> features() {
        return window;
    }

    /** The same at every length, so that lengths can be compared. */
    @Override
    FlowRules rules(DecodeRules decoding) {
        return FlowRules.FOR_WINDOWS.withDecoding(decoding);
    }

    @Override
    ThreeParts holdOut(Dataset data, boolean rowOrder, long seed) {
        return new ThreeParts(data, rowOrder, seed);
    }

    @Override
    Learnt learn(Dataset data, CrossValidation test, long seed, Progress progress) throws IOException {
        ThreeParts parts = (ThreeParts) test.folds();
        Dataset training = parts.training(0);
        Dataset validation = parts.validation();
        if (validation.size() == 0) {
            throw new TrainingException("a network needs at least 3 flows of some label; record more traffic");
        }
        if (training.varyingColumns(set.features()).length == 0) {
            throw TrainingException.nothingVaries();
        }
        Sequences sequences = new Sequences(training, set.features().size());
        Epoch best = fit(training, sequences, candidate -> test.score(candidate, validation), seed, progress);
        Verdicts verdicts = test.predict(List.of(best.fit));
        ConfusionMatrix tested = test.score(verdicts);
        Classifier classifier = best.fit.classifier(network.id() + length, data, tested.weightedF1());
        List<String> notes = notesOnData(data, sequences);
        notes.add(String.format(
                Locale.ROOT,
                "Kept epoch %d of %d, whose weighted F1 on the validation part was the best, at %.3f. Its accuracy is %.3f on the"
                        + " training part (%,d flows), %.3f on the validation part (%,d) and %.3f on the test part (%,d).",
                best.number,
                epochs,
                best.validation.weightedF1(),
                test.score(best.fit, training).accuracy(),
                training.size(),
                best.validation.accuracy(),
                validation.size(),
                tested.accuracy(),
                test.heldOut().size()));
        return new Learnt(
                List.of(classifier),
                List.of(verdicts),
                MutualInformation.rank(training, set.features().size()).stream()
                        .map(rank ->
                                new Validation.Importance(Field.STATISTIC, rank.statistic(), rank.bits(), Double.NaN))
                        .toList(),
                List.of(Validation.Candidate.of(classifier, tested.accuracy(), tested.macroF1())),
                notes);
    }

    /** Of epochs that validate equally well, the later has learnt more. */
    private Epoch fit(
            Dataset training,
            Sequences sequences,
            Function<Fit, ConfusionMatrix> validate,
            long seed,
            Progress progress)
            throws IOException {
        NetworkTrainer.Shape shape = new NetworkTrainer.Shape(
                network.cell,
                network.bidirectional,
                set.features().size(),
                UNITS,
                training.labels().size());
        List<Integer> columns = IntStream.range(0, window.size()).boxed().toList();
        BalancedBatches dealer = new BalancedBatches(training, seed);
        Epoch best = null;
        try (NetworkTrainer.Session session = engine.load().begin(shape, DROPOUT, seed)) {
            for (int number = 1; number <= epochs; number++) {
                List<List<Example>> batches = dealer.nextEpoch();
                progress.onStage(stage(number, best), batches.size());
                for (List<Example> batch : batches) {
                    session.step(batch.stream().map(sequences::of).toList());
                    progress.onStep();
                }
                Fit fit = new Fit(sequences.network(session.weights(), length), columns);
                ConfusionMatrix scores = validate.apply(fit);
                if (best == null || scores.weightedF1() >= best.validation.weightedF1()) {
                    best = new Epoch(number, fit, scores);
                }
            }
        }
        return requireNonNull(best);
    }

    private String stage(int number, @Nullable Epoch best) {
        return "Epoch " + number + " of " + epochs
                + (best == null ? "" : String.format(Locale.ROOT, ", F1 %.3f", best.validation.weightedF1()));
    }

    private List<String> notesOnData(Dataset data, Sequences sequences) {
        List<String> notes = new ArrayList<>();
        if (set.name().equals(RecordFeatures.COUNTERS)
                && !set.features().equals(Statistic.features(Statistic.COUNTERS))) {
            notes.add("In place of the five usual features, it reads what the table has: "
                    + Shortcuts.list(set.features().stream().map(Feature::name).toList()) + ".");
        }
        long missing = sequences.missing(data);
        if (missing > 0) {
            notes.add(String.format(
                    Locale.ROOT, "Missing values, which were given the training part's mean: %,d.", missing));
        }
        return notes;
    }
}
