package io.flowtell.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Callable;

/** Waits for what another thread or process does. */
final class Await {
    private Await() {}

    static void until(Callable<Boolean> condition) throws Exception {
        long deadlineNs = System.nanoTime() + 90_000_000_000L;
        while (!condition.call()) {
            assertThat(deadlineNs - System.nanoTime()).as("time left to wait").isPositive();
            Thread.sleep(2);
        }
    }
}
