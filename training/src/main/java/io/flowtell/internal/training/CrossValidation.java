package io.flowtell.internal.training;

import io.flowtell.internal.inference.Scorer;
import io.flowtell.internal.pipeline.PipelineSettings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.agrona.LangUtil;

/** Fits on all folds but one, side by side, and scores the fits on the flows that they did not see. */
final class CrossValidation {
    /** More held-out flows would sharpen the estimate by less than a third decimal. */
    private static final int ENOUGH_FLOWS = 100_000;

    /** Each fit holds a copy of the data. */
    private static final int MAX_THREADS = 8;

    record Split(Dataset training, Dataset heldOut) {}

    /** Called on many threads at once. */
    interface Learner<J, F> {
        F fit(J job, Split split) throws IOException;
    }

    private final List<String> labels;
    private final Holdout folds;
    private final Progress progress;
    private final List<Split> splits = new ArrayList<>();
    private final List<Example> heldOut = new ArrayList<>();

    CrossValidation(Dataset data, Holdout folds, Progress progress) throws TrainingException {
        this.folds = folds;
        this.labels = data.labels();
        this.progress = progress;
        for (int fold = 0; fold < Holdout.COUNT && heldOut.size() < ENOUGH_FLOWS; fold++) {
            Dataset part = folds.heldOut(fold);
            if (part.size() > 0) {
                int stride = Math.max(1, part.size() / ENOUGH_FLOWS);
                splits.add(new Split(folds.training(fold), part.rows(row -> row % stride == 0)));
                heldOut.addAll(splits.getLast().heldOut.examples());
            }
        }
        if (splits.isEmpty()) {
            throw new TrainingException("every label has only one flow; record more traffic");
        }
    }

    private CrossValidation(CrossValidation other, Split split) {
        labels = other.labels;
        folds = other.folds;
        progress = other.progress;
        splits.add(split);
        heldOut.addAll(split.heldOut.examples());
    }

    /** Scores a fit of the first split on other flows than those held out. */
    ConfusionMatrix score(Fit fit, Dataset flows) {
        CrossValidation other = new CrossValidation(this, new Split(splits.getFirst().training, flows));
        return other.score(other.predict(List.of(fit)));
    }

    Holdout folds() {
        return folds;
    }

    List<Split> splits() {
        return splits;
    }

    /** The held-out flows of one split after another. */
    List<Example> heldOut() {
        return heldOut;
    }

    /** Hands each job its fits, one a fold, in the jobs' order and on this thread. It keeps none of them. */
    <J, F> void fitEach(String stage, List<J> jobs, Learner<J, F> learner, BiConsumer<J, List<F>> onFitted)
            throws IOException {
        if (jobs.isEmpty()) {
            return;
        }
        progress.onStage(stage, jobs.size() * splits.size());
        int threads = Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS);
        try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
            Queue<Future<F>> pending = new ArrayDeque<>();
            for (J job : jobs) {
                splits.forEach(split -> pending.add(pool.submit(() -> learner.fit(job, split))));
            }
            try {
                for (J job : jobs) {
                    List<F> fits = new ArrayList<>();
                    while (fits.size() < splits.size()) {
                        fits.add(await(pending.remove()));
                        progress.onStep();
                    }
                    onFitted.accept(job, fits);
                }
            } finally {
                pool.shutdownNow();
            }
        }
    }

    /** @param fits one a fold */
    Verdicts predict(List<Fit> fits) {
        return predict(fits, _ -> false, UnaryOperator.identity());
    }

    /** As {@link #predict}, after each flow has taken all of these columns from one other flow of its fold. */
    Verdicts predictShuffled(List<Fit> fits, IntPredicate shuffledColumn, Random random) {
        return predict(fits, shuffledColumn, examples -> {
            List<Example> donors = new ArrayList<>(examples);
            Collections.shuffle(donors, random);
            return donors;
        });
    }

    ConfusionMatrix score(Verdicts verdicts) {
        return score(verdicts, _ -> true);
    }

    ConfusionMatrix score(Verdicts verdicts, Predicate<Example> counted) {
        ConfusionMatrix matrix = new ConfusionMatrix(labels);
        for (int flow = 0; flow < heldOut.size(); flow++) {
            Example example = heldOut.get(flow);
            if (counted.test(example)) {
                matrix.add(example.label(), verdicts.classOf(flow), example.weight());
            }
        }
        return matrix;
    }

    private Verdicts predict(List<Fit> fits, IntPredicate fromDonor, UnaryOperator<List<Example>> donorsOf) {
        Verdicts verdicts = new Verdicts(heldOut.size());
        int batchSize = PipelineSettings.DEFAULT_BATCH_SIZE;
        int flow = 0;
        for (int fold = 0; fold < splits.size(); fold++) {
            Fit fit = fits.get(fold);
            Scorer scorer = fit.predictor().newScorer(batchSize);
            List<Example> examples = splits.get(fold).heldOut.examples();
            List<Example> donors = donorsOf.apply(examples);
            for (int start = 0; start < examples.size(); start += batchSize) {
                int end = Math.min(start + batchSize, examples.size());
                for (int feature = 0; feature < fit.columns().size(); feature++) {
                    int column = fit.columns().get(feature);
                    List<Example> source = fromDonor.test(column) ? donors : examples;
                    Example.copyColumn(source.subList(start, end), column, scorer.features()[feature]);
                }
                scorer.score(end - start);
                for (int row = 0; row < end - start; row++) {
                    verdicts.set(flow++, scorer.bestClass(row), scorer.confidence(row));
                }
            }
        }
        return verdicts;
    }

    private static <F> F await(Future<F> fit) throws InterruptedIOException {
        try {
            return fit.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("training was interrupted");
        } catch (ExecutionException e) {
            LangUtil.rethrowUnchecked(e.getCause());
            throw new AssertionError(e);
        }
    }
}
