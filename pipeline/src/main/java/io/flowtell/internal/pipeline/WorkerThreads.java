package io.flowtell.internal.pipeline;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.agrona.CloseHelper;
import org.agrona.LangUtil;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.AgentRunner;
import org.agrona.concurrent.BackoffIdleStrategy;
import org.agrona.concurrent.IdleStrategy;
import org.agrona.concurrent.SleepingIdleStrategy;
import org.jspecify.annotations.Nullable;

/** Runs agents on threads of their own, and brings the first failure of any back to the capture thread. */
final class WorkerThreads implements AutoCloseable {
    /** Nobody spins: on a small machine the thread that is waited for needs the processor. */
    private static final long MIN_PARK_NS = 50_000;

    private static final long MAX_PARK_NS = 1_000_000;

    private final List<AgentRunner> runners = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private volatile @Nullable Throwable failure;
    private volatile boolean closing;

    /** For an agent that nobody wakes. */
    void startPolling(Agent agent) {
        start(agent, new BackoffIdleStrategy(0, 0, MIN_PARK_NS, MAX_PARK_NS));
    }

    /** Without work, the agent sleeps this long or until its thread is unparked. */
    void startSleeping(Agent agent, long sleepNs) {
        start(agent, new SleepingIdleStrategy(sleepNs));
    }

    /** Throws what a worker threw, if one has. */
    void checkHealth() {
        Throwable first = failure;
        if (first != null) {
            LangUtil.rethrowUnchecked(first);
        }
    }

    /** For the capture thread, while the workers are behind. */
    void pause() {
        checkHealth();
        LockSupport.parkNanos(MIN_PARK_NS);
    }

    /** Returns once every thread has ended, even if the caller is interrupted, since it frees their memory next. */
    @Override
    public void close() {
        closing = true;
        boolean interrupted = Thread.interrupted();
        CloseHelper.closeAll(runners);
        for (Thread thread : threads) {
            while (thread.isAlive()) {
                try {
                    thread.join();
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void start(Agent agent, IdleStrategy idle) {
        AgentRunner runner = new AgentRunner(idle, this::fail, null, agent);
        runners.add(runner);
        threads.add(Thread.ofPlatform().daemon().name(agent.roleName()).start(() -> run(runner)));
    }

    /** A runner ends without a word when its thread is interrupted, and the capture thread would wait for it for ever. */
    private void run(AgentRunner runner) {
        runner.run();
        if (!closing) {
            fail(new IllegalStateException(Thread.currentThread().getName() + " was interrupted"));
        }
    }

    /** A worker that failed in the middle of a block must not go on with its table. */
    private void fail(Throwable error) {
        if (failure == null) {
            failure = error;
        }
        Thread.currentThread().interrupt();
    }
}
