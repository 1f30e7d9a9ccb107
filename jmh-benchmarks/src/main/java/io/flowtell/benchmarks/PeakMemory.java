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

    /** A size that Linux gives in a process's status, or 0 if it gives none of that name. */
    static long statusBytes(ProcessHandle process, String name) throws IOException {
        return Files.readAllLines(Path.of("/proc", Long.toString(process.pid()), "status")).stream()
                .filter(line -> line.startsWith(name + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
                .sum();
    }

    void watch(Process process) {
        Program.poll(
                process, INTERVAL, () -> bytes.accumulateAndGet(statusBytes(process.toHandle(), "VmHWM"), Math::max));
    }

    /** 0 if the system does not tell. */
    long bytes() {
        return bytes.get();
    }
}
