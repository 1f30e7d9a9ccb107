package io.flowtell.internal.pipeline;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/**
 * Keeps a second writer from a file that is replaced by renaming, with a lock on {@code .FILE.lock} beside it. The system frees it
 * however its holder ends.
 *
 * @param file with its links resolved
 */
public record WriterLock(Path file, FileChannel channel) implements Closeable {
    public static final FileAttribute<?> OWNER_ONLY =
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));

    /** Throws if another holds it. The file need not exist. */
    public static WriterLock take(Path named) throws IOException {
        Path file = Files.exists(named)
                ? named.toRealPath()
                : named.toAbsolutePath().resolveSibling("").toRealPath().resolve(named.getFileName());
        FileChannel channel =
                FileChannel.open(sibling(file, ".lock"), Set.of(CREATE, WRITE, NOFOLLOW_LINKS), OWNER_ONLY);
        try {
            if (!tryLock(channel)) {
                throw new IOException("another process is writing " + named + "; stop it or name another file");
            }
            return new WriterLock(file, channel);
        } catch (IOException | RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    /** A hidden file beside it. */
    public static Path sibling(Path file, String suffix) {
        return file.resolveSibling("." + file.getFileName() + suffix);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private static boolean tryLock(FileChannel channel) throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException _) {
            return false;
        }
    }
}
