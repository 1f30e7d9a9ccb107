package io.flowtell.training;

import io.flowtell.inference.TreeEnsemble;
import io.flowtell.inference.TreeScorer;
import io.flowtell.pipeline.PipelineSettings;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.agrona.LangUtil;

/** Scores feature sets on held-out flows, fitting their folds side by side. */
final class CrossValidation {
    /** More held-out flows would sharpen the estimate by less than a third decimal. */
    private static final int ENOUGH_FLOWS = 100_000;

    /** Each fit holds a copy of the data. */
    private static final int MAX_THREADS = 8;

    /**
     * @param columns the data set's columns that were trained on
     * @param rounds the folds' mean number of useful rounds
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared or changed
    record Result(FeatureSet features, int[] columns, ConfusionMatrix heldOut, int rounds) {}

    private record Split(Dataset training, Dataset heldOut) {}

    private final Dataset data;
    private final LightGbm learner;
    private final List<Split> splits = new ArrayList<>();

    CrossValidation(Dataset data, Folds folds, LightGbm learner) throws TrainingException {
        this.data = data;
        this.learner = learner;
        int flows = 0;
        for (int fold = 0; fold < Folds.COUNT && flows < ENOUGH_FLOWS; fold++) {
            Dataset heldOut = folds.heldOut(fold);
            if (heldOut.size() > 0) {
                splits.add(new Split(folds.training(fold), heldOut));
                flows += heldOut.size();
            }
        }
        if (splits.isEmpty()) {
            throw new TrainingException("every label has only one flow; record more traffic");
        }
    }

    /** Leaves out the sets in which all flows look the same. */
    List<Result> run(List<FeatureSet> candidates, Progress progress) throws IOException {
        progress.onStage("Validating", candidates.size() * splits.size());
        int threads = Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS);
        try (ExecutorService pool = Executors.newFixedThreadPool(threads)) {
            List<int[]> columns = new ArrayList<>();
            List<List<Future<TreeEnsemble>>> fits = new ArrayList<>();
            for (FeatureSet candidate : candidates) {
                int[] varying = data.varyingColumns(candidate.features());
                columns.add(varying);
                fits.add(splits.stream()
                        .filter(_ -> varying.length > 0)
                        .map(split -> pool.submit(() -> learner.fitUntilNoGain(
                                split.training, split.heldOut, varying, candidate.leastRounds())))
                        .toList());
            }
            List<Result> results = new ArrayList<>();
            try {
                for (int i = 0; i < candidates.size(); i++) {
                    if (!fits.get(i).isEmpty()) {
                        results.add(score(candidates.get(i), columns.get(i), fits.get(i), progress));
                    }
                }
            } finally {
                pool.shutdownNow();
            }
            return results;
        }
    }

    private Result score(FeatureSet features, int[] columns, List<Future<TreeEnsemble>> fits, Progress progress)
            throws IOException {
        ConfusionMatrix matrix = new ConfusionMatrix(data.labels());
        int rounds = 0;
        for (int i = 0; i < fits.size(); i++) {
            TreeEnsemble trees = await(fits.get(i));
            rounds += trees.trees().size() / trees.classCount();
            predict(trees, splits.get(i).heldOut.examples(), columns, matrix);
            progress.onStep();
        }
        return new Result(features, columns, matrix, Math.ceilDiv(rounds, fits.size()));
    }

    private static void predict(TreeEnsemble trees, List<Example> examples, int[] columns, ConfusionMatrix matrix) {
        int batchSize = PipelineSettings.DEFAULT_BATCH_SIZE;
        TreeScorer scorer = new TreeScorer(trees, batchSize);
        for (int start = 0; start < examples.size(); start += batchSize) {
            List<Example> batch = examples.subList(start, Math.min(start + batchSize, examples.size()));
            for (int row = 0; row < batch.size(); row++) {
                for (int feature = 0; feature < columns.length; feature++) {
                    scorer.features()[feature][row] = batch.get(row).value(columns[feature]);
                }
            }
            scorer.score(batch.size());
            for (int row = 0; row < batch.size(); row++) {
                matrix.add(batch.get(row).label, scorer.bestClass(row));
            }
        }
    }

    private static TreeEnsemble await(Future<TreeEnsemble> fit) throws InterruptedIOException {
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
