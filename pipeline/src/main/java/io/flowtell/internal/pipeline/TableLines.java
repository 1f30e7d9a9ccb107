package io.flowtell.internal.pipeline;

import static java.util.Objects.requireNonNullElse;

import io.flowtell.internal.pipeline.TableFile.Limit;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** The lines of a table, in UTF-8 or as a byte order mark says, up to a limit. */
public final class TableLines implements Closeable {
    private final Path file;
    private final Limit limit;
    private final BoundedInputStream bytes;
    private final BufferedReader reader;
    private int number;

    /** @param file for messages */
    TableLines(Path file, InputStream raw, Limit limit) throws IOException {
        this.file = file;
        this.limit = limit;
        BOMInputStream in = afterByteOrderMark(raw);
        String charset = requireNonNullElse(in.getBOMCharsetName(), "UTF-8");
        bytes = BoundedInputStream.builder()
                .setInputStream(in)
                .setMaxCount(limit.bytes() + 1)
                .get();
        reader = new BufferedReader(new InputStreamReader(bytes, Charset.forName(charset)));
    }

    /** The stream without its mark, which it can name. */
    public static BOMInputStream afterByteOrderMark(InputStream raw) throws IOException {
        return BOMInputStream.builder()
                .setInputStream(raw)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
    }

    /** Refuses a file that is too large before any row is parsed. A pipe can be read only once, so it is refused later. */
    static void checkSize(Path file, Limit limit) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException(file + " is a folder; name a CSV file");
        }
        if (Files.isRegularFile(file)) {
            if (Files.size(file) > limit.bytes()) {
                throw tooManyBytes(file, limit);
            }
            try (TableLines lines = new TableLines(file, Files.newInputStream(file), limit)) {
                while (lines.next() != null) {
                    // Reading a line checks the limit.
                }
            }
        }
    }

    /** Null at the end. */
    @Nullable
    String next() throws IOException {
        String line = reader.readLine();
        if (bytes.getCount() > limit.bytes()) {
            throw tooManyBytes(file, limit);
        }
        if (line != null && ++number > limit.lines()) {
            throw new IOException(String.format(
                    Locale.ROOT,
                    "%s has over %,d lines, too many for this table; keep only the rows that you need",
                    file,
                    limit.lines()));
        }
        return line;
    }

    /** Of the latest line, from 1. */
    int number() {
        return number;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private static IOException tooManyBytes(Path file, Limit limit) {
        return new IOException(file + " is over " + limit.megabytes()
                + " MB, too large for this table; check the path, or make it smaller");
    }
}
