package io.flowtell.cli;

import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.LiveSource;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.learning.Arrival;
import io.flowtell.internal.learning.FlowRows;
import io.flowtell.internal.learning.Lesson;
import io.flowtell.internal.learning.LessonReport;
import io.flowtell.internal.learning.Protocol;
import io.flowtell.internal.learning.RowJudge;
import io.flowtell.internal.learning.Student;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.training.LabelCounts;
import io.flowtell.internal.training.LabelledData;
import io.flowtell.internal.training.LabelledRow;
import io.flowtell.internal.training.LabelledRows;
import io.flowtell.internal.training.Progress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Feeds a source's rows to a student, until they end or a signal comes, and keeps its checkpoint. It is used once. */
final class LearnRun {
    /** A signal came before the files had ended. */
    static final class CutShort extends IOException {
        private static final long serialVersionUID = 1L;

        CutShort(long rows) {
            super("stopped; to go on from the checkpoint, repeat the command with --skip " + rows);
        }
    }

    private final Student student;
    private final CheckpointKeeper keeper;
    private final Protocol protocol;
    private final FlowRules rules;
    private final List<Feature> columns;
    private final @Nullable RowJudge frozen;
    private final AtomicBoolean stopping = new AtomicBoolean();
    private long position;

    LearnRun(Student student, CheckpointKeeper keeper, Protocol protocol, FlowRules rules, @Nullable Model model) {
        this.student = student;
        this.protocol = protocol;
        this.rules = rules;
        this.keeper = keeper;
        columns = model == null ? student.features() : RowJudge.columns(student.features(), model);
        frozen = model == null ? null : new RowJudge(model, columns);
    }

    LessonReport read(LearnSource.Stored source, Arrival arrival, long skip, Progress progress) throws IOException {
        LabelledData data = source.ordered(student.settings().seed());
        if (arrival == Arrival.RECORDED) {
            Lesson lesson = new Lesson(student, protocol, frozen, lengthOf(data));
            try (Signals _ = keeper.isKeeping() ? stopOnSignals() : null) {
                return finish(
                        lesson,
                        LabelledRows.read(
                                data, columns, rules, row -> onStoredRow(lesson, row, skip, progress), progress));
            }
        }
        List<LabelledRow> rows = new ArrayList<>();
        LabelCounts counts = LabelledRows.read(data, columns, rules, row -> hold(rows, row), progress);
        Lesson lesson = new Lesson(student, protocol, frozen, rows.size() - skip);
        try (Signals _ = keeper.isKeeping() ? stopOnSignals() : null) {
            for (LabelledRow row : arrival.reorder(rows, student.settings().seed())) {
                onStoredRow(lesson, row, skip, progress);
            }
            return finish(lesson, counts);
        }
    }

    LessonReport read(LearnSource.Live source, Progress progress) throws IOException {
        Lesson lesson = new Lesson(student, protocol, frozen, Lesson.UNKNOWN_LENGTH);
        try (Signals _ = stopOnSignals();
                FlowRows rows = new FlowRows(
                        source.labeller(), columns, rules, PipelineSettings.DEFAULT_MEMORY_BYTES, lesson::onRow);
                PacketSource packets = source.opener().open()) {
            try {
                rows.read(new Watched(packets));
            } finally {
                // What has passed on a link cannot be read again.
                keeper.save(student);
            }
            rows.statistics().warnings().forEach(progress::onWarning);
            source.labeller().warnings().forEach(progress::onWarning);
            position = lesson.rows();
            return finish(lesson, rows.counts());
        }
    }

    /** Only a training share needs it beforehand, and pays for it with a reading of its own. */
    private long lengthOf(LabelledData data) throws IOException {
        if (protocol.testsThenTrains() || data.inputs().stream().anyMatch(CaptureInput::isStream)) {
            return Lesson.UNKNOWN_LENGTH;
        }
        AtomicLong rows = new AtomicLong();
        LabelledRows.read(data, columns, rules, _ -> rows.incrementAndGet(), Progress.NONE);
        return rows.get();
    }

    private void hold(List<LabelledRow> rows, LabelledRow row) throws IOException {
        if (rows.size() == Arrival.mostRows(columns.size())) {
            throw new IOException("--arrival reorders at most " + TextTable.count(rows.size())
                    + " rows of these features; give fewer, or leave it out");
        }
        rows.add(row);
    }

    private void onStoredRow(Lesson lesson, LabelledRow row, long skip, Progress progress) throws IOException {
        if (stopping.get()) {
            keeper.save(student);
            throw new CutShort(Math.max(position, skip));
        }
        if (position++ >= skip) {
            lesson.onRow(row);
            if (keeper.isDue()) {
                keeper.save(student);
                // The file does not hold this, and an error or a crash would leave no way to tell.
                progress.onWarning(
                        "saved the checkpoint; should this run fail, repeat the command with --skip " + position);
            }
        }
    }

    private LessonReport finish(Lesson lesson, LabelCounts counts) throws IOException {
        keeper.save(student);
        if (lesson.rows() > 0) {
            return lesson.report(counts.flows() - position);
        }
        if (student.rows() == 0) {
            throw new IOException(
                    position > 0
                            ? "--skip passes over all " + position + " rows; lower it"
                            : "none of the " + counts.flows()
                                    + " flows had a label and could be learnt; check the source and --label-by");
        }
        return LessonReport.of(student, counts.flows() - position);
    }

    private Signals stopOnSignals() {

        return new Signals().onStop(() -> stopping.set(true));
    }

    /** Ends on a signal, and keeps the checkpoint while no row comes. */
    private final class Watched implements PacketSource {
        private final PacketSource source;

        Watched(PacketSource source) {
            this.source = source;
        }

        @Override
        public int poll(PacketHandler handler) throws IOException {
            if (keeper.isDue()) {
                keeper.save(student);
            }
            if (stopping.get()) {
                if (!(source instanceof LiveSource live)) {
                    return END;
                }
                live.stop();
            }
            return source.poll(handler);
        }

        @Override
        public void close() {}
    }
}
