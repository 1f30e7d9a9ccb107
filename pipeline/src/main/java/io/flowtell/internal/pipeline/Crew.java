package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.TableLayout;
import io.flowtell.internal.ringbuffer.Dispatcher;
import io.flowtell.internal.scheduler.Plan;
import io.flowtell.internal.scheduler.Profile;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * What the threads of a live pipeline share. The conductor sets the orders and the layout, and each worker takes them up
 * between two blocks, also for the packets that are already queued.
 *
 * <p>A new number of workers is a hand-over of shards. The capture thread marks the place in every ring and routes by the
 * new owners at once. Each worker finishes what came before its mark, and none goes on until all have.
 */
final class Crew {
    /** A plan, and the model and the profile that it speaks of. */
    record Orders(Roster roster, Profile profile, Plan plan) {
        Orders with(Plan other) {
            return new Orders(roster, profile, other);
        }
    }

    /** @param absent how many workers are yet to reach their mark */
    record Handover(int workers, AtomicInteger absent) {
        boolean isComplete() {
            return absent.get() == 0;
        }
    }

    volatile Orders orders;
    volatile TableLayout layout;

    private final int size;
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private volatile Handover latest;

    /** The capture thread's own: whether the latest hand-over is in the rings. */
    private boolean marked = true;

    /** @param size how many workers there are, at work or not */
    Crew(int size, Orders orders, TableLayout layout) {
        this.size = size;
        this.orders = orders;
        this.layout = layout;
        latest = new Handover(orders.plan().workers(), new AtomicInteger());
    }

    /** For each worker's thread, as it starts. */
    void join() {
        threads.add(Thread.currentThread());
    }

    /** For the capture thread, between packets. */
    void handOverIfDue(Dispatcher dispatcher) {
        int wanted = orders.plan().workers();
        if (wanted != latest.workers() && (!marked || latest.isComplete())) {
            latest = new Handover(wanted, new AtomicInteger(size));
            marked = false;
        }
        if (!marked) {
            marked = dispatcher.tryHandOver(latest.workers());
        }
    }

    /** For a worker at its mark, which has finished with its shards. The last to come wakes the others. */
    Handover arrive() {
        Handover handover = latest;
        if (handover.absent().decrementAndGet() == 0) {
            threads.forEach(LockSupport::unpark);
        }
        return handover;
    }
}
