package io.flowtell.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** Follows Linux's high-water mark of a process's resident memory, which is gone once the process is. */
final class PeakMemory {
    private static final Duration INTERVAL = Duration.ofMillis(10);

    private final AtomicLong bytes = new AtomicLong();

    void watch(Process process) {
        Path status = Path.of("/proc", Long.toString(process.pid()), "status");
        Thread.startVirtualThread(() -> {
            try {
                do {
                    Files.readAllLines(status).stream()
                            .filter(line -> line.startsWith("VmHWM:"))
                            .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
                            .forEach(seen -> bytes.accumulateAndGet(seen, Math::max));
                } while (!process.waitFor(INTERVAL));
            } catch (IOException | InterruptedException _) {
                // The process has ended, or this system has no such file.
            }
        });
    }

    /** 0 if the system does not tell. */
    long bytes() {
        return bytes.get();
    }
}
