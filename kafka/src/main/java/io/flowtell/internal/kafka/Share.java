package io.flowtell.internal.kafka;

import java.util.concurrent.atomic.AtomicInteger;

/** Divides memory and time evenly among the tasks of one step that an instance has now. Thread-safe. */
final class Share {
    private final AtomicInteger tasks = new AtomicInteger();

    void join() {
        tasks.incrementAndGet();
    }

    void leave() {
        tasks.decrementAndGet();
    }

    long of(long total) {
        return total / Math.max(1, tasks.get());
    }
}
