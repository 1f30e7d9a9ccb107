package io.flowtell.internal.state;

import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictSink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Keeps recent verdicts in a file of bounded size, and gives flows that outlive a restart their labels back. Workers only
 * queue updates; one thread of its own writes them.
 */
public final class VerdictStore implements AutoCloseable {
    /** A flow that stays silent for longer after the start would have ended anyway. */
    static final long RESTORE_FOR_MS =
            FlowRules.DEFAULT.tcpIdle().plusMinutes(1).toMillis();

    /** Nobody wakes the writer, since that would cost a worker a system call. */
    private static final long IDLE_SLEEP_NS = 50_000_000;

    private final StateFile file;
    private final EarlierFlows earlier;
    private final UpdateQueue queue = new UpdateQueue();
    private final AtomicLong missed = new AtomicLong();
    private final CompletableFuture<?> writing;
    private volatile boolean stopping;
    private volatile boolean closing;

    VerdictStore(
            Path path, VerdictNames names, Consumer<String> log, VerdictMap.Capacity capacity, LongSupplier clockMs)
            throws IOException {
        long openedMs = clockMs.getAsLong();
        EarlierFlows found = new EarlierFlows(names);
        file = StateFile.open(path, capacity, openedMs, entry -> found.offer(entry, openedMs));
        earlier = found;
        MapWriter writer = new MapWriter(
                file.map(),
                names,
                missed,
                error -> log.accept("cannot write " + path + " ("
                        + error.toString().lines().findFirst().orElseThrow()
                        + "), so verdicts are missing from it; check its disk and its readers, then restart"));
        writing = CompletableFuture.runAsync(
                () -> write(writer, clockMs, openedMs + RESTORE_FOR_MS),
                Thread.ofPlatform().daemon().name("flowtell-state")::start);
    }

    /**
     * Creates the file, or takes over the verdicts in it. Their names are added to {@code names}.
     *
     * @param log told once, on the writer's thread, if writing fails later
     * @throws IOException if it is not a state file, has another writer, or has no room on its disk
     */
    public static VerdictStore open(Path file, VerdictNames names, Consumer<String> log) throws IOException {
        return new VerdictStore(file, names, log, VerdictMap.Capacity.DEFAULT, System::currentTimeMillis);
    }

    /** A sink for one more worker. It may overrule the classifier, so it goes before the other sinks. */
    public VerdictSink newSink() {
        return new Sink();
    }

    /** The flows that end from now on do so only because the run does, and stay open in the file. For any thread. */
    public void stopping() {
        stopping = true;
    }

    /** How many verdicts, confirmations and ends did not reach the file. Any thread may ask. */
    public long missed() {
        return missed.get();
    }

    /** Writes what is queued. The workers must have finished. */
    @Override
    public void close() {
        closing = true;
        try {
            writing.join();
        } finally {
            file.close();
        }
    }

    private void write(MapWriter writer, LongSupplier clockMs, long forgetAtMs) {
        while (true) {
            boolean last = closing;
            long nowMs = clockMs.getAsLong();
            if (nowMs >= forgetAtMs) {
                earlier.forget();
            }
            writer.setTime(nowMs);
            if (!queue.poll(writer)) {
                if (last) {
                    return;
                }
                LockSupport.parkNanos(IDLE_SLEEP_NS);
            }
        }
    }

    private final class Sink implements VerdictSink {
        private final Entry entry = new Entry();

        @Override
        public void onVerdict(Flow flow) {
            entry.describe(flow, !flow.isClosed());
            boolean mayBeOlder = flow.protocol() != IpProtocol.TCP || flow.isPartial();
            boolean restored = mayBeOlder && earlier.restore(entry, flow);
            if (restored) {
                entry.describe(flow, !flow.isClosed());
            }
            send(flow, restored);
        }

        @Override
        public void onRecord(Flow flow) {
            // The file already has these as open, and the queue has no room for a whole table at once.
            if (stopping && !flow.isCut() && !flow.isClosed()) {
                return;
            }
            entry.describe(flow, flow.isCut() && !flow.isClosed());
            send(flow, true);
        }

        private void send(Flow flow, boolean continues) {
            if (!queue.offer(entry, flow.label(), flow.classifier(), continues)) {
                missed.incrementAndGet();
            }
        }
    }
}
