package io.flowtell.internal.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.agrona.concurrent.Agent;
import org.junit.jupiter.api.Test;

class WorkerThreadsTest {
    /** The memory that a worker reads is freed next. */
    @Test
    void anInterruptedCallerStillWaitsForABusyWorker() {
        CompletableFuture<Thread> worker = new CompletableFuture<>();
        WorkerThreads threads = new WorkerThreads();
        threads.startPolling(new Agent() {
            @Override
            public int doWork() {
                worker.complete(Thread.currentThread());
                new CompletableFuture<>()
                        .completeOnTimeout("", 100, TimeUnit.MILLISECONDS)
                        .join();
                return 1;
            }

            @Override
            public String roleName() {
                return "busy";
            }
        });
        Thread busy = worker.join();

        Thread.currentThread().interrupt();
        threads.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(busy.isAlive()).isFalse();
    }
}
