package io.flowtell.internal.learning;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.inference.Judge;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.training.LabelledRow;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Labels rows of a stream with a model's best classifier, as a pipeline would. It belongs to one thread. */
public final class RowJudge {
    private static final int BATCH = PipelineSettings.DEFAULT_BATCH_SIZE;

    public record Verdict(String label, float confidence) {}

    private final Model model;
    private final Judge judge;
    private final int[] columnOfInput;

    /** For rows of these {@link #columns}. */
    public RowJudge(Model model, List<Feature> columns) {
        this.model = model;
        judge = new Judge(model.best(), BATCH);
        columnOfInput =
                model.best().inputs().stream().mapToInt(columns::indexOf).toArray();
    }

    /** A learner's features, then what else the model reads. */
    public static List<Feature> columns(List<Feature> features, Model model) {
        return Stream.concat(features.stream(), model.best().inputs().stream())
                .distinct()
                .toList();
    }

    public List<Verdict> judge(List<LabelledRow> rows) {
        List<Verdict> verdicts = new ArrayList<>();
        for (int start = 0; start < rows.size(); start += BATCH) {
            judgeBatch(rows.subList(start, Math.min(rows.size(), start + BATCH)), verdicts);
        }
        return verdicts;
    }

    private void judgeBatch(List<LabelledRow> rows, List<Verdict> verdicts) {
        for (int row = 0; row < rows.size(); row++) {
            load(rows.get(row).values(), row);
        }
        judge.score(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            verdicts.add(verdict(row, rows.get(row).partial()));
        }
    }

    private void load(float[] values, int row) {
        for (int input = 0; input < columnOfInput.length; input++) {
            judge.columns()[input][row] = values[columnOfInput[input]];
        }
    }

    private Verdict verdict(int row, boolean partial) {
        int verdict = model.canJudge(false, partial) ? judge.verdict(row) : Judge.UNFAMILIAR;
        return verdict == Judge.UNFAMILIAR
                ? new Verdict(Model.UNKNOWN, 0)
                : new Verdict(model.labels().get(verdict), judge.confidence(row));
    }
}
