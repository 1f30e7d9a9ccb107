package io.flowtell.cli;

import io.flowtell.internal.learning.Checkpoint;
import io.flowtell.internal.learning.Student;
import io.flowtell.internal.pipeline.WriterLock;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Keeps a student in its checkpoint while it learns. It belongs to the student's thread. */
final class CheckpointKeeper implements Closeable {
    private static final long INTERVAL_NS = Duration.ofMinutes(1).toNanos();

    private final @Nullable Path file;
    private @Nullable WriterLock lock;
    private long savedRows;
    private long savedNs = System.nanoTime();

    /** @param file null to keep nothing */
    CheckpointKeeper(@Nullable Path file) {
        this.file = file;
    }

    /**
     * Null if there is nothing to go on from.
     *
     * @param writing whether to keep other writers out until it is closed
     */
    @Nullable
    Checkpoint open(boolean writing) throws IOException {
        if (file == null) {
            return null;
        }
        lock = writing ? Checkpoint.lock(file) : null;
        Checkpoint stored = Checkpoint.read(file);
        savedRows = stored == null ? 0 : stored.student().rows();
        return stored;
    }

    boolean isKeeping() {
        return file != null;
    }

    boolean isDue() {
        return file != null && System.nanoTime() - savedNs >= INTERVAL_NS;
    }

    /** If nothing new was learnt, the file stays as it is. Otherwise a pipeline's contest in it is out of date, and is dropped. */
    void save(Student student) throws IOException {
        if (file != null && student.rows() != savedRows) {
            new Checkpoint(student).write(file);
            savedRows = student.rows();
        }
        savedNs = System.nanoTime();
    }

    @Override
    public void close() throws IOException {
        if (lock != null) {
            lock.close();
        }
    }
}
