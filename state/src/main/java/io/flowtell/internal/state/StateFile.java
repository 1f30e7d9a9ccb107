package io.flowtell.internal.state;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import io.flowtell.internal.pipeline.WriterLock;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.function.Consumer;
import org.agrona.CloseHelper;

/**
 * A state file, held by its only writer. Opening copies the intact entries into a new map, and renames that over the old.
 * So it needs no recovery, whatever locks or half-made changes a dead process left, waits for no reader, and may itself be
 * killed at any moment.
 */
record StateFile(VerdictMap map, WriterLock lock) implements AutoCloseable {
    /** @param kept shown each entry of earlier runs */
    static StateFile open(Path named, VerdictMap.Capacity capacity, long nowMs, Consumer<Entry> kept)
            throws IOException {
        if (!isNew(named)) {
            // Refuses other files before anything is made beside them.
            new StateReader(named).close();
        }
        WriterLock lock = WriterLock.take(named);
        try {
            return new StateFile(rebuild(lock.file(), capacity, nowMs, kept), lock);
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    @Override
    public void close() {
        CloseHelper.closeAll(map, lock);
    }

    private static VerdictMap rebuild(Path file, VerdictMap.Capacity capacity, long nowMs, Consumer<Entry> kept)
            throws IOException {
        Path next = WriterLock.sibling(file, ".new");
        Files.deleteIfExists(next);
        Files.createFile(next, WriterLock.OWNER_ONLY);
        try {
            VerdictMap map = create(next, capacity, file);
            try {
                if (!isNew(file)) {
                    try (StateReader earlier = new StateReader(file)) {
                        earlier.forEach(entry -> {
                            map.put(entry, false, nowMs);
                            kept.accept(entry);
                        });
                    }
                    copyAccess(file, next);
                }
                Files.move(next, file, ATOMIC_MOVE);
                return map;
            } catch (IOException | RuntimeException e) {
                map.close();
                throw e;
            }
        } finally {
            Files.deleteIfExists(next);
        }
    }

    private static VerdictMap create(Path next, VerdictMap.Capacity capacity, Path file) throws IOException {
        try {
            return new VerdictMap(next, capacity);
        } catch (IOException e) {
            throw new IOException(
                    "cannot write " + file + ": " + e.getMessage() + "; make room or name a file on another disk", e);
        }
    }

    private static void copyAccess(Path from, Path to) throws IOException {
        PosixFileAttributes access = Files.readAttributes(from, PosixFileAttributes.class);
        PosixFileAttributeView view = Files.getFileAttributeView(to, PosixFileAttributeView.class);
        try {
            view.setGroup(access.group());
            view.setPermissions(access.permissions());
        } catch (FileSystemException _) {
            // Not our group to give. Its rights must not pass to another, so the file stays private.
        }
    }

    /** An empty file counts, as {@code mktemp} makes one. */
    private static boolean isNew(Path file) throws IOException {
        return !Files.exists(file) || (Files.isRegularFile(file) && Files.size(file) == 0);
    }
}
