package io.flowtell.cli;

import io.flowtell.learning.Checkpoint;
import io.flowtell.learning.Student;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Keeps a student in its checkpoint while it learns. It belongs to the student's thread. */
final class CheckpointKeeper {
    private static final long INTERVAL_NS = Duration.ofMinutes(1).toNanos();

    private final @Nullable Path file;
    private final Student student;
    private long savedRows;
    private long savedNs = System.nanoTime();

    /** @param file null to keep nothing */
    CheckpointKeeper(@Nullable Path file, Student student) {
        this.file = file;
        this.student = student;
        savedRows = student.rows();
    }

    boolean isKeeping() {
        return file != null;
    }

    void saveIfDue() throws IOException {
        if (file != null && System.nanoTime() - savedNs >= INTERVAL_NS) {
            save();
        }
    }

    /** If nothing new was learnt, the file stays as it is. Otherwise a pipeline's contest in it is out of date, and is dropped. */
    void save() throws IOException {
        if (file != null && student.rows() != savedRows) {
            new Checkpoint(student).write(file);
            savedRows = student.rows();
        }
        savedNs = System.nanoTime();
    }
}
