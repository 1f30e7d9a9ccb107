package io.flowtell.internal.scheduler;

import io.flowtell.internal.encoder.FlowBatch;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What each classifier of a model costs at each batch size. Combinations are in the pool's order, then by batch size. */
public record Profile(List<Combination> combinations) {
    /** The scorer gains nothing from a batch larger than its widest group. */
    public static final List<Integer> BATCH_SIZES = List.of(1, 2, 4, 8, 16, 32, 64, 128, 256);

    /** Where a profile's figures come from. */
    interface Costs {
        double decisionNs(int classifier, int batchSize);

        long workerBytes(int classifier, int batchSize);
    }

    public Profile {
        combinations = List.copyOf(combinations);
    }

    /** From the classifiers' sizes alone, for a host on which nothing has been measured. */
    public static Profile estimate(Model model) {
        return of(model, new Costs() {
            @Override
            public double decisionNs(int classifier, int batchSize) {
                return model.classifiers().get(classifier).estimateNs(batchSize);
            }

            @Override
            public long workerBytes(int classifier, int batchSize) {
                return model.classifiers().get(classifier).predictor().estimateBytes(batchSize)
                        + FlowBatch.bytes(batchSize, model.needs(), model.rules());
            }
        });
    }

    static Profile of(Model model, Costs costs) {
        List<Combination> combinations = new ArrayList<>();
        for (int i = 0; i < model.classifiers().size(); i++) {
            Classifier classifier = model.classifiers().get(i);
            for (int size : BATCH_SIZES) {
                combinations.add(new Combination(
                        i,
                        classifier.name(),
                        classifier.f1(),
                        size,
                        costs.decisionNs(i, size),
                        costs.workerBytes(i, size)));
            }
        }
        return new Profile(combinations);
    }

    /** The same figures for a model that has only some of the classifiers. */
    public Profile narrowedTo(Model model) {
        return of(model, new Costs() {
            @Override
            public double decisionNs(int classifier, int batchSize) {
                return find(model.classifiers().get(classifier).name(), batchSize)
                        .decisionNs();
            }

            @Override
            public long workerBytes(int classifier, int batchSize) {
                return find(model.classifiers().get(classifier).name(), batchSize)
                        .workerBytes();
            }
        });
    }

    public Profile where(Predicate<Combination> kept) {
        return new Profile(combinations.stream().filter(kept).toList());
    }

    /** The time to decision for each number of rows, from none to a full batch, interpolated between the batch sizes. */
    public double[] decisionNsByRows(Combination full) {
        double[] times = new double[full.batchSize() + 1];
        int known = 0;
        for (Combination point : combinations) {
            if (point.classifier() == full.classifier() && point.batchSize() <= full.batchSize()) {
                double slope = (point.decisionNs() - times[known]) / (point.batchSize() - known);
                for (; known < point.batchSize(); known++) {
                    times[known + 1] = times[known] + slope;
                }
            }
        }
        return times;
    }

    private Combination find(String name, int batchSize) {
        return combinations.stream()
                .filter(combination -> combination.batchSize() == batchSize
                        && combination.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("the profile has no classifier " + name));
    }
}
