package io.flowtell.internal.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A destination in memory, which a test can block or break. */
final class Rows implements RowDestination {
    volatile CompletableFuture<Void> open = CompletableFuture.completedFuture(null);
    volatile boolean broken;
    volatile boolean recovers;

    final List<String> writes = new CopyOnWriteArrayList<>();

    /** Waits for what must happen; the test's timeout turns a hang into a failure. */
    static void await(BooleanSupplier condition) {
        while (!condition.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(1_000_000);
        }
    }

    List<String> lines() {
        return String.join("", writes).lines().toList();
    }

    @Override
    public void write(ByteBuffer rows) throws IOException {
        open.join();
        if (broken) {
            throw new IOException("no space");
        }
        writes.add(UTF_8.decode(rows).toString());
    }

    @Override
    public boolean isFile() {
        return recovers;
    }

    @Override
    public void close() {}
}
