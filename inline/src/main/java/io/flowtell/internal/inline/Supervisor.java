package io.flowtell.internal.inline;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.flowtell.internal.capture.QueueSource;
import io.flowtell.internal.capture.SteadyClock;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * Keeps the rules in place for as long as the queues are served. One thread sends the watchdog its heartbeats, and another
 * repairs the rules, since iptables can take longer than the watchdog waits. Thread-safe.
 */
final class Supervisor implements AutoCloseable {
    private static final long BEAT_MS = 100;
    private static final long INSPECTION_MS = 3000;
    private static final long START_TIMEOUT_NS = 30_000_000_000L;

    private final Firewall firewall;
    private final Watchdog watchdog;
    private final List<QueueSource> sources;
    private final Coverage coverage;
    private final Consumer<String> messages;
    private final ScheduledExecutorService heart = thread("flowtell-heartbeat");
    private final ScheduledExecutorService keeper = thread("flowtell-rules");
    private volatile String lastFailure = "";

    // Guarded by this.
    private Ruleset rules;
    private boolean installed;

    Supervisor(
            List<Iptables> versions,
            Ruleset rules,
            List<QueueSource> sources,
            Coverage coverage,
            Consumer<String> messages)
            throws IOException {
        firewall = new Firewall(versions);
        watchdog = new Watchdog(versions);
        this.rules = rules;
        this.sources = sources;
        this.coverage = coverage;
        this.messages = messages;
        repeat(heart, this::beat, BEAT_MS);
    }

    /** Waits until every queue is being served, and installs the rules. */
    synchronized void start() throws IOException {
        long startNs = System.nanoTime();
        while (!coverage.hasLease()) {
            if (System.nanoTime() - startNs > START_TIMEOUT_NS) {
                throw new IOException("the queues' threads did not start; check the load of this machine");
            }
            LockSupport.parkNanos(MILLISECONDS.toNanos(1));
        }
        installed = true;
        install();
        repeat(keeper, () -> repair("the firewall's rules or settings were changed"), INSPECTION_MS);
    }

    /** If it throws, the old rules stay or come back. */
    synchronized void replace(Ruleset next) throws IOException {
        if (installed) {
            try {
                firewall.install(next);
            } catch (IOException e) {
                firewall.install(rules);
                throw e;
            }
        }
        rules = next;
    }

    /** Removes the rules, while the watchdog still guards them. It may be called again. */
    @Override
    public void close() throws IOException {
        keeper.shutdown();
        synchronized (this) {
            try (watchdog;
                    heart) {
                if (installed) {
                    installed = false;
                    coverage.setQueueing(false);
                    firewall.remove();
                }
            }
        }
    }

    private void beat() {
        try {
            watchdog.keepAlive();
            long staleNs = SteadyClock.nowNs() - MILLISECONDS.toNanos(BEAT_MS);
            if (sources.stream().allMatch(source -> source.lastPollNs() > staleNs)) {
                coverage.renew();
                if (watchdog.beat()) {
                    coverage.noteGap();
                    keeper.execute(() -> repair("the queues stalled, so the watchdog let new flows by"));
                }
            }
        } catch (IOException e) {
            report("cannot keep the watchdog running: " + e.getMessage());
        }
    }

    private synchronized void repair(String cause) {
        try {
            if (!installed || !coverage.hasLease() || (coverage.isQueueing() && firewall.holds(rules))) {
                return;
            }
            coverage.setQueueing(false);
            install();
            lastFailure = "";
            messages.accept(cause + "; Flowtell's rules are back in place");
        } catch (IOException e) {
            coverage.setQueueing(false);
            report("cannot restore the rules, and will keep trying: " + e.getMessage());
        }
    }

    private void install() throws IOException {
        firewall.install(rules);
        coverage.setQueueing(true);
    }

    /** A failure that lasts is told once. */
    private void report(String failure) {
        if (!failure.equals(lastFailure)) {
            lastFailure = failure;
            messages.accept(failure);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The tasks report their own failures.
    private static void repeat(ScheduledExecutorService thread, Runnable task, long intervalMs) {
        thread.scheduleWithFixedDelay(task, intervalMs, intervalMs, MILLISECONDS);
    }

    private static ScheduledExecutorService thread(String name) {
        return Executors.newSingleThreadScheduledExecutor(
                Thread.ofPlatform().name(name).daemon().factory());
    }
}
