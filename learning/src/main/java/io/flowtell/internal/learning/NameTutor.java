package io.flowtell.internal.learning;

import io.flowtell.internal.capture.PacketTap;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.encoder.PacketNeeds;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.labels.NameLabeller;
import io.flowtell.internal.labels.NameRules;
import io.flowtell.internal.online.LearnerSettings;
import io.flowtell.internal.pipeline.Pipeline;
import io.flowtell.internal.service.Tutor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Learns, beside a running pipeline, from the flows that show a server name, and offers the snapshots that beat the serving model.
 * One thread makes, starts and closes it.
 */
public final class NameTutor implements Tutor {
    private static final long CHECKPOINT_INTERVAL_NS = 60_000_000_000L;

    /** A busy link has many wins a second. */
    private static final long LOG_INTERVAL_NS = 60_000_000_000L;

    /**
     * How it learns.
     *
     * @param checkpointFile null to keep nothing
     * @param minF1 no snapshot below it serves
     */
    public record Settings(NameRules rules, @Nullable Path checkpointFile, double minF1) {}

    private final Student student;
    private final Contest contest;
    private final PacketCredit credit;
    private final LearningThread thread;
    private final FlowRules rules;
    private final @Nullable Path checkpointFile;
    private final Consumer<String> log;
    private final List<FlowGate> gates = new ArrayList<>();
    private final AtomicReference<@Nullable Model> untaken = new AtomicReference<>();
    private final AtomicLong wins = new AtomicLong();
    private final AtomicLong failedCheckpoints = new AtomicLong();
    private final long rowsBefore;
    private boolean started;
    private boolean finished;
    private @Nullable IOException failureAtEnd;
    private boolean failureTold;

    /**
     * Resumes from the checkpoint, if there is one.
     *
     * @param first serves until a snapshot beats it
     * @param log takes a line for each event, on any thread
     * @throws IllegalArgumentException if the model or the checkpoint cannot be used so
     */
    public NameTutor(Model first, Settings settings, Consumer<String> log) throws IOException {
        if (first.needs().decidesAtEnd()) {
            throw new IllegalArgumentException(
                    "--learn needs a model that decides from a flow's first packets; for whole flows, use flowtell learn");
        }
        this.log = log;
        rules = first.rules();
        checkpointFile = settings.checkpointFile();
        Checkpoint stored = checkpointFile == null ? null : Checkpoint.read(checkpointFile);
        Checkpoint start = stored != null
                ? stored
                : new Checkpoint(new Student(LearnerSettings.DEFAULT, Student.USUAL_FEATURES, true));
        student = start.student();
        if (!student.byNames() || Feature.areOfRecords(student.features())) {
            throw new IllegalArgumentException(
                    checkpointFile + " was not learnt from server names and first packets; name another checkpoint");
        }
        rowsBefore = student.rows();
        credit = new PacketCredit(start.credit());
        contest = new Contest(student, first, settings.minF1(), start.contest());
        untaken.set(contest.standing().winner());
        thread = new LearningThread(contest, new NameLabeller(settings.rules()), new Events());
    }

    /** The model to begin with: the first one, or the snapshot that served when the checkpoint was written. */
    public Model serving() {
        return thread.servingAtMark();
    }

    public boolean keepsCheckpoint() {
        return checkpointFile != null;
    }

    @Override
    public PacketNeeds needs() {
        return PacketNeeds.of(student.features());
    }

    @Override
    public PacketTap newTap() {
        return new LiveSampler(newGate(), thread.newRing());
    }

    /** In place of {@link #newTap} and {@link #takeModel}, for a replay that began with {@link #serving} and keeps its {@link #needs}. */
    public void teach(Pipeline pipeline) {
        pipeline.tap(new ReplaySampler(newGate(), credit, thread, pipeline));
    }

    @Override
    public void start() {
        if (rowsBefore > 0) {
            log.accept("resumed from " + checkpointFile + ": " + progress());
        }
        started = true;
        thread.start();
    }

    @Override
    public @Nullable Model takeModel() {
        Throwable failure = thread.failure();
        if (failure != null && !failureTold) {
            failureTold = true;
            log.accept("stopped learning, and goes on with the model that it has: " + failure);
        }
        return untaken.getAndSet(null);
    }

    /** Those of the learner are of all its runs. */
    @Override
    public Map<String, Long> counts() {
        Map<String, Long> counts = new LinkedHashMap<>();
        counts.put("sampled_flows", gates.stream().mapToLong(FlowGate::taken).sum());

        counts.put("learnt_flows", student.rows());
        counts.put("right_flows", student.rightRows());
        counts.put("drifts", student.drifts());
        counts.put("snapshots", wins.get());
        counts.put("failed_checkpoints", failedCheckpoints.get());
        return counts;
    }

    /** Learns what has been sampled, reports, and writes the checkpoint. */
    @Override
    public void finish() {
        if (finished || !started) {
            return;
        }
        finished = true;
        try {
            thread.finish();
            report();
            writeCheckpoint();
        } catch (IOException e) {
            failedCheckpoints.incrementAndGet();
            failureAtEnd = new IOException(
                    "cannot write " + checkpointFile + ", so the latest learning is lost; check its folder and disk ("
                            + e.getMessage() + ")",
                    e);
        } catch (IllegalStateException e) {
            failureAtEnd = new IOException(e.getMessage(), e);
        }
    }

    @Override
    public void close() throws IOException {
        finish();
        if (failureAtEnd != null) {
            throw failureAtEnd;
        }
    }

    private void report() {
        if (student.rows() == rowsBefore) {
            thread.warnings().forEach(log);
            log.accept("learnt nothing, since no flow showed both its start and a server name");
        } else {
            log.accept(progress() + (checkpointFile == null ? "; keep that with --checkpoint FILE" : ""));
        }
    }

    private FlowGate newGate() {
        gates.add(new FlowGate(rules));
        return gates.getLast();
    }

    private String progress() {
        return String.format(
                Locale.ROOT,
                "learnt %,d named flows of %d labels, with a test-then-train accuracy of %.3f",
                student.rows(),
                student.labels().size(),
                (double) student.rightRows() / student.rows());
    }

    private void writeCheckpoint() throws IOException {
        if (checkpointFile != null) {
            new Checkpoint(student, contest.standing(), credit.balance()).write(checkpointFile);
        }
    }

    private final class Events implements LearningThread.Listener {
        private long loggedNs = System.nanoTime() - LOG_INTERVAL_NS;
        private long savedNs = System.nanoTime();
        private long savedRows = rowsBefore;

        @Override
        public void onWin(Contest.Win win) {
            wins.incrementAndGet();
            untaken.set(win.model());
            if (System.nanoTime() - loggedNs >= LOG_INTERVAL_NS) {
                loggedNs = System.nanoTime();
                log.accept(String.format(
                        Locale.ROOT,
                        "a learnt snapshot takes over: it named %,d of the last %,d named flows rightly, and the model before it %,d",
                        win.right(),
                        win.flows(),
                        win.rightBefore()));
            }
        }

        @Override
        public void onTurn() {
            if (student.rows() > savedRows && System.nanoTime() - savedNs >= CHECKPOINT_INTERVAL_NS) {
                try {
                    writeCheckpoint();
                    savedRows = student.rows();
                } catch (IOException e) {
                    failedCheckpoints.incrementAndGet();
                    log.accept("cannot write " + checkpointFile + ", and will try again: " + e);
                }
                savedNs = System.nanoTime();
            }
        }
    }
}
