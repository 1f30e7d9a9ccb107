package io.flowtell.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Work that can be done again and again, and says how long it took. */
@FunctionalInterface
interface Timed {
    /** In seconds. */
    double run() throws IOException, InterruptedException;

    /** The same, after which its output is deleted, outside the time and even after a failure. */
    default Timed thenDelete(Path output) {
        return () -> {
            try {
                return run();
            } finally {
                Files.deleteIfExists(output);
            }
        };
    }
}
