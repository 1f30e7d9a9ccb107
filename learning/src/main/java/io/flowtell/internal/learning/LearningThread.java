package io.flowtell.internal.learning;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.capture.PacketTap;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.labels.Label;
import io.flowtell.internal.labels.Labeller;
import io.flowtell.internal.training.LabelledRow;
import io.flowtell.internal.training.TrainingException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Reads the samplers' rings as a capture of its own, names its flows, and runs a {@link Contest} on them. Rings are added before
 * it starts. After that, its methods are for other threads.
 */
final class LearningThread {
    private static final long MEMORY_BYTES = 32 << 20;
    private static final long SLEEP_NS = 10_000_000;
    private static final long BRIEF_NS = 50_000;
    private static final int MESSAGES_PER_TURN = 256;

    /** On the learning thread. */
    interface Listener {
        void onWin(Contest.Win win);

        /** Between rows, several times a second. */
        void onTurn();
    }

    private final Contest contest;
    private final Listener listener;
    private final Labeller labeller;

    private final Feed feed = new Feed();
    private final List<SampleRing> rings = new ArrayList<>();
    private final Thread thread =
            Thread.ofPlatform().name("flowtell-learner").daemon().unstarted(this::run);
    private volatile Model servingAtMark;
    private final AtomicLong marks = new AtomicLong();
    private volatile boolean finishing;
    private volatile @Nullable Throwable failure;

    LearningThread(Contest contest, Labeller labeller, Listener listener) {
        this.contest = contest;
        this.labeller = labeller;
        this.listener = listener;
        servingAtMark = contest.serving();
    }

    SampleRing newRing() {
        rings.add(new SampleRing(feed));
        return rings.getLast();
    }

    void start() {
        thread.start();
    }

    /** How many marks it has passed. */
    long marks() {
        return marks.get();
    }

    /** The model that had won by the last of those. */
    Model servingAtMark() {
        return servingAtMark;
    }

    /** What has stopped it, if anything has. */
    @Nullable
    Throwable failure() {
        return failure;
    }

    void wake() {
        LockSupport.unpark(thread);
    }

    /** For a thread that waits for it. Throws what has stopped it. */
    void awaitBriefly() {
        checkHealth();
        wake();
        LockSupport.parkNanos(BRIEF_NS);
    }

    /** Returns once it has learnt what the rings hold, and has ended. Throws what has stopped it. */
    void finish() {
        finishing = true;
        wake();
        Uninterruptibles.joinUninterruptibly(thread);

        checkHealth();
    }

    /** After {@link #finish}: why names may be missing. */
    List<String> warnings() {
        return labeller.warnings();
    }

    private void checkHealth() {
        Throwable first = failure;
        if (first != null) {
            throw new IllegalStateException("learning failed: " + first, first);
        }
    }

    private void run() {
        try (FlowRows rows = new FlowRows(
                new OfWholeFlows(labeller), contest.columns, servingAtMark.rules(), MEMORY_BYTES, this::learn)) {
            feed.rows = rows;
            while (!feed.over) {
                rows.read(feed);
            }
        } catch (IOException | RuntimeException | Error e) {
            failure = e;
        }
    }

    private void learn(LabelledRow row) throws TrainingException {
        Contest.Win win = contest.onRow(row);
        if (win != null) {
            listener.onWin(win);
        }
    }

    /** Leaves out what a loss has left of a flow, and DNS, of which only the answers come. */
    private record OfWholeFlows(Labeller names) implements Labeller {
        @Override
        public @Nullable PacketTap tap() {
            return names.tap();
        }

        @Override
        public void beginCapture(CaptureInput capture) throws IOException {
            names.beginCapture(capture);
        }

        @Override
        public @Nullable Label labelOf(Flow flow) {
            boolean dns = flow.port(0) == FlowGate.DNS_PORT || flow.port(1) == FlowGate.DNS_PORT;
            return dns || flow.isPartial() ? null : names.labelOf(flow);
        }
    }

    /** It ends at each restart. */
    private final class Feed implements PacketSource, SampleRing.Reader {
        private PacketHandler handler = _ -> {};
        private @Nullable FlowRows rows;
        private int signal;
        private long signalNs;
        private int turn;
        private boolean over;

        @Override
        public int poll(PacketHandler newHandler) throws IOException {
            handler = newHandler;
            signal = 0;
            turn = (turn + 1) % rings.size();
            int read = rings.get(turn).read(MESSAGES_PER_TURN);
            listener.onTurn();
            if (signal == SampleRing.MARK) {
                handler.onSilence(signalNs);
                requireNonNull(rows).catchUp();
                servingAtMark = contest.serving();
                marks.incrementAndGet();
            } else if (signal == SampleRing.LOSS) {
                requireNonNull(rows).spoilWaitingFlows();
            } else if (read == 0) {
                rest();
            }
            return over || signal == SampleRing.LOSS || signal == SampleRing.RESTART ? END : read;
        }

        @Override
        public void onFrame(Frame frame) {
            handler.onFrame(frame);
        }

        @Override
        public void onSignal(int newSignal, long timestampNs) {
            signal = newSignal;
            signalNs = timestampNs;
        }

        @Override
        public void close() {}

        private void rest() {
            boolean last = finishing;
            if (rings.stream().allMatch(ring -> ring.depth() == 0)) {
                over = last;
                LockSupport.parkNanos(last ? 0 : SLEEP_NS);
            }
        }
    }
}
