package io.flowtell.internal.training;

import com.google.common.math.Stats;
import com.google.common.primitives.Floats;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.inference.Scaling;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Boosted trees on the flows, the windows and the parts that a network gets, with each window summed up. It is in this package because
 * only here can those be had.
 */
public final class HistoryTrees {
    private static final FeatureSet COUNTERS = RecordFeatures.of(List.of(RecordFeatures.COUNTERS));
    private static final int WIDTH = COUNTERS.features().size();
    private static final long SEED = TrainingSettings.DEFAULT.seed();

    private final CrossValidation validation;
    private final Dataset training;
    private final Fit fit;
    private final int length;

    /** Learns from the training part of a folder of label folders, for as long as the validation part gains. */
    public HistoryTrees(Path folder, int length) throws IOException {
        this.length = length;
        Dataset data = windows(folder);
        ThreeParts parts = new ThreeParts(data, false, SEED);
        validation = new CrossValidation(data, parts, Progress.NONE);
        training = summaries(parts.training(0));
        int[] columns = IntStream.range(0, training.columns().size()).toArray();
        fit = new BoostedTrees(
                        new LightGbm(SEED)
                                .fitUntilNoGain(
                                        training, summaries(parts.validation()), columns, 1, LightGbm.MAX_ROUNDS),
                        columns)
                .all();
    }

    public ConfusionMatrix scoreTrainingPart() {
        return score(training);
    }

    /** The folder must have the same labels. */
    public ConfusionMatrix score(Path folder) throws IOException {
        Dataset test = windows(folder);
        if (!test.labels().equals(training.labels())) {
            throw new IOException(folder + " has other labels than the training data");
        }
        return score(summaries(test));
    }

    private ConfusionMatrix score(Dataset flows) {
        return validation.score(fit, flows);
    }

    private Dataset windows(Path folder) throws IOException {
        return Trainer.gather(
                LabelledCaptures.byFolder(List.of(folder), Progress.NONE),
                new RecurrentMethod(RecurrentMethod.Network.GRU, COUNTERS, length, 1, NetworkTrainer::load),
                TrainingSettings.DEFAULT,
                new ArrayList<>(),
                Progress.NONE);
    }

    /** A flow's own values; and of a window, its length and each statistic's mean, deviation, least and most, in logarithms. */
    private Dataset summaries(Dataset windows) {
        if (length == 1) {
            return windows;
        }
        List<Feature> columns = IntStream.rangeClosed(0, 5 * WIDTH)
                .mapToObj(column -> Feature.ofStatistic("summary_" + column))
                .toList();
        return new Dataset(
                windows.labels(),
                columns,
                windows.examples().stream()
                        .map(flow -> flow.withValues(summary(flow)))
                        .toList());
    }

    private static Values summary(Example flow) {
        int steps = flow.values().steps();
        DoubleStream values = IntStream.range(0, WIDTH).boxed().flatMapToDouble(input -> {
            Stats stats = Stats.of(IntStream.range(0, steps)
                    .mapToDouble(back -> Scaling.compress(flow.value(back * WIDTH + input), true)));
            return DoubleStream.of(
                    flow.value(input), stats.mean(), stats.populationStandardDeviation(), stats.min(), stats.max());
        });
        return new Values(Floats.toArray(
                DoubleStream.concat(values, DoubleStream.of(steps)).boxed().toList()));
    }
}
