package io.flowtell.internal.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Appends rows to whichever file has a name. Once that file is moved, deleted or emptied, the next rows start a new one, with
 * its header, so rotation needs no signal. A restart loses nothing that the run before it wrote.
 */
public final class RotatingFile implements RowDestination {
    private static final byte[] JSON_START = {'{'};

    private final Path path;
    private final byte[] header;
    private @Nullable FileChannel channel;
    private @Nullable Object fileKey;

    /**
     * Touches nothing before the first write.
     *
     * @param header empty for JSON Lines
     * @throws IOException if the file holds something other than such rows
     */
    public RotatingFile(Path path, String header) throws IOException {
        this.path = path;
        this.header = header.getBytes(UTF_8);
        if (Files.exists(path) && Files.size(path) > 0) {
            byte[] expected = header.isEmpty() ? JSON_START : this.header;
            try (InputStream in = Files.newInputStream(path)) {
                if (!Arrays.equals(in.readNBytes(expected.length), expected)) {
                    throw new IOException(
                            "a live run appends, but " + path + " holds other rows; move it, or name another file");
                }
            }
        }
    }

    /** A write that fails leaves no part of a row behind. */
    @Override
    public void write(ByteBuffer rows) throws IOException {
        FileChannel file = current();
        long size = file.size();
        try {
            writeAll(file, ByteBuffer.wrap(header, 0, size == 0 ? header.length : 0));
            writeAll(file, rows);
        } catch (IOException e) {
            file.truncate(size);
            throw new IOException("cannot write " + path + ": " + e.getMessage(), e);
        }
    }

    @Override
    public boolean isFile() {
        return true;
    }

    @Override
    public void close() throws IOException {
        FileChannel open = channel;
        channel = null;
        if (open != null) {
            open.close();
        }
    }

    private FileChannel current() throws IOException {
        if (channel == null || !Objects.equals(fileKey, keyNow())) {
            close();
            channel = FileChannel.open(path, CREATE, APPEND);
            fileKey = keyNow();
            endCutRow(channel);
        }
        return channel;
    }

    /** A run that was killed may have left half a row, which must not swallow the next. */
    private void endCutRow(FileChannel file) throws IOException {
        ByteBuffer last = ByteBuffer.wrap(new byte[] {'\n'});
        try (FileChannel reading = FileChannel.open(path)) {
            reading.read(last, Math.max(0, reading.size() - 1));
        }
        if (last.get(0) != '\n') {
            writeAll(file, UTF_8.encode("\n"));
        }
    }

    private @Nullable Object keyNow() throws IOException {
        try {
            return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
        } catch (NoSuchFileException e) {
            return null;
        }
    }

    private static void writeAll(FileChannel file, ByteBuffer bytes) throws IOException {
        while (bytes.hasRemaining()) {
            file.write(bytes);
        }
    }
}
