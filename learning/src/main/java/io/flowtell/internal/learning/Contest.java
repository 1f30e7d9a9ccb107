package io.flowtell.internal.learning;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import io.flowtell.internal.inference.Wire;
import io.flowtell.internal.training.Calibrator;
import io.flowtell.internal.training.ConfusionMatrix;
import io.flowtell.internal.training.LabelledData;
import io.flowtell.internal.training.LabelledRow;
import io.flowtell.internal.training.TrainingException;
import io.flowtell.internal.training.TrainingSettings;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which model serves. A snapshot of the learner and the serving model both label the next so many flows, which neither
 * has learnt, and the snapshot takes over only if it clearly names more of them. It belongs to one thread.
 */
final class Contest {
    private static final int LEAST_TRIAL_ROWS = 30;
    private static final int MOST_TRIAL_ROWS = 2000;

    /** A young learner improves fast, so a trial lasts this part of its life. */
    private static final int TRIAL_DIVISOR = 8;

    private static final double UNKNOWN_RATE = TrainingSettings.DEFAULT.unknownRate();

    /**
     * Where the contest stands.
     *
     * @param origin the {@link ModelFile#fingerprint} of the model that served first
     * @param winner the snapshot that serves; null while the first model does
     * @param candidate null until the learner has a trial's worth of rows
     * @param trial the rows since the candidate was taken
     */
    record Standing(
            int origin, @Nullable Model winner, @Nullable Model candidate, List<LabelledRow> trial) {
        void write(DataOutputStream out) throws IOException {
            out.writeInt(origin);
            for (Model model : Arrays.asList(winner, candidate)) {
                out.writeBoolean(model != null);
                if (model != null) {
                    ModelFile.embed(model, out);
                }
            }
            out.writeInt(trial.size());
            for (LabelledRow row : trial) {
                Wire.writeText(out, row.label());
                Wire.writeFloats(out, row.values());
            }
        }

        static Standing read(ByteBuffer in) {
            return new Standing(
                    in.getInt(),
                    in.get() != 0 ? ModelFile.embedded(in) : null,
                    in.get() != 0 ? ModelFile.embedded(in) : null,
                    Stream.generate(() -> new LabelledRow(Wire.readText(in), Wire.readFloats(in), 0, 0, false, false))
                            .limit(Wire.readCount(in))
                            .toList());
        }
    }

    /** A snapshot that has won, with how many of the trial's flows it and the model before it named rightly. */
    record Win(Model model, int flows, int right, int rightBefore) {}

    /** What each row's values must be: the learner's features, then what else the first model reads. */
    final List<Feature> columns;

    private final Student student;
    private final Model first;
    private final int origin;
    private final double minF1;
    private final List<LabelledRow> trial = new ArrayList<>();
    private @Nullable Model winner;
    private @Nullable Model candidate;

    /**
     * Goes on from an earlier standing if that began with the same model. Any other model serves until it is beaten.
     *
     * @param minF1 no snapshot below it wins
     */
    Contest(Student student, Model first, double minF1, @Nullable Standing earlier) throws IOException {
        this.student = student;
        this.first = first;
        this.minF1 = minF1;
        origin = ModelFile.fingerprint(first);
        columns = RowJudge.columns(student.features(), first);
        if (earlier != null && earlier.origin == origin) {
            winner = earlier.winner != null && earlier.winner.best().f1() >= minF1 ? earlier.winner : null;
            candidate = earlier.candidate;
            trial.addAll(earlier.trial);
        }
    }

    Model serving() {
        return winner == null ? first : winner;
    }

    Standing standing() {
        return new Standing(origin, winner, candidate, List.copyOf(trial));
    }

    /** Has the learner learn the row. Null unless a snapshot wins with it. */
    @Nullable
    Win onRow(LabelledRow row) throws TrainingException {
        student.testThenTrain(row);
        trial.add(row);
        if (trial.size() < Math.clamp(student.rows() / TRIAL_DIVISOR, LEAST_TRIAL_ROWS, MOST_TRIAL_ROWS)) {
            return null;
        }
        Win win = candidate == null ? null : judge(candidate);
        trial.clear();
        candidate = student.snapshot(first.rules());
        return win;
    }

    /** Only a flow's own name counts as right, so that no model wins by calling all flows {@link LabelledData#OTHER}. */
    private @Nullable Win judge(Model snapshot) {
        List<RowJudge.Verdict> ours = new RowJudge(snapshot, columns).judge(trial);
        List<RowJudge.Verdict> theirs = new RowJudge(serving(), columns).judge(trial);
        int right = 0;
        int rightBefore = 0;
        int disputed = 0;
        for (int i = 0; i < trial.size(); i++) {
            boolean isRight = ours.get(i).label().equalsIgnoreCase(trial.get(i).label());
            boolean wasRight =
                    theirs.get(i).label().equalsIgnoreCase(trial.get(i).label());
            right += isRight ? 1 : 0;
            rightBefore += wasRight ? 1 : 0;
            disputed += isRight != wasRight ? 1 : 0;
        }
        // A sign test at two standard deviations, beyond the flows that the snapshot is yet to turn away.
        if (right - rightBefore <= 2 * Math.sqrt(disputed) + UNKNOWN_RATE * trial.size()) {
            return null;
        }
        Model finished = finish(snapshot, ours);
        if (finished.best().f1() < minF1) {
            return null;
        }
        winner = finished;
        return new Win(finished, trial.size(), right, rightBefore);
    }

    private Model finish(Model snapshot, List<RowJudge.Verdict> verdicts) {
        List<String> labels = new ArrayList<>(snapshot.verdictLabels());
        labels.add(LabelledData.OTHER);
        ConfusionMatrix matrix = new ConfusionMatrix(labels);
        List<Calibrator.Outcome> outcomes = new ArrayList<>();
        for (int i = 0; i < trial.size(); i++) {
            String name = trial.get(i).label();
            int actual = labels.indexOf(labels.contains(name) ? name : LabelledData.OTHER);
            int given = labels.indexOf(verdicts.get(i).label());
            matrix.add(actual, given, 1);
            outcomes.add(new Calibrator.Outcome(verdicts.get(i).confidence(), actual == given, 1));
        }
        return student.finish(snapshot, matrix.weightedF1(), Calibrator.fit(outcomes), UNKNOWN_RATE);
    }
}
