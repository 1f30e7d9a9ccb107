package io.flowtell.internal.tables;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.flowtell.internal.capture.CaptureException;
import io.flowtell.internal.pipeline.TableLines;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;

/** A table's characters, as {@link Cells} takes them. Its head can be looked at before it is read, so a pipe will do. */
final class TableText extends Reader {
    /** The size of the head, and so the limit of a header; also that of any line. */
    static final int MAX_CHARS = 1 << 20;

    private static final int BUFFER_BYTES = 64 << 10;

    private final Path file;
    private final Reader rest;
    private final boolean decoded;
    private final String head;
    private int position;
    private char last = '\n';
    private int unbroken;

    private TableText(Path file, InputStream raw) throws IOException {
        this.file = file;
        try {
            BOMInputStream in = TableLines.afterByteOrderMark(
                    TableNames.isGzip(file) ? new GZIPInputStream(raw, BUFFER_BYTES) : raw);
            String marked = in.getBOMCharsetName();
            decoded = marked != null && marked.startsWith("UTF-16");
            rest = new InputStreamReader(
                    new BufferedInputStream(in, BUFFER_BYTES), decoded ? Charset.forName(marked) : ISO_8859_1);
            char[] chars = new char[MAX_CHARS];
            head = new String(chars, 0, IOUtils.read(rest, chars));
        } catch (EOFException | ZipException e) {
            throw damaged();
        }
    }

    static TableText open(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException(file + " is a folder; name a CSV or ARFF file");
        }
        InputStream raw = Files.newInputStream(file);
        try {
            return new TableText(file, raw);
        } catch (IOException | RuntimeException e) {
            raw.close();
            throw e;
        }
    }

    Path file() {
        return file;
    }

    Cells newCells() {
        return new Cells(decoded);
    }

    /** The first lines, each of them whole. */
    String head() {
        return head.length() < MAX_CHARS
                ? head
                : head.substring(0, Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r')) + 1);
    }

    /** Before any read: passes over so many lines of the head. */
    void skipLines(int lines) {
        for (int skipped = 0; skipped < lines && position < head.length(); ) {
            char next = head.charAt(position++);
            if (next == '\n' || (next == '\r' && !head.startsWith("\n", position))) {
                skipped++;
            }
        }
    }

    /** The head from where reading starts. */
    String sample() {
        String lines = head();
        return lines.substring(Math.min(position, lines.length()));
    }

    /** After the last read: whether the text stopped inside a line. */
    boolean lacksLastLineEnd() {
        return last != '\n' && last != '\r';
    }

    IOException error(long line, String cause) {
        return new CaptureException(file + ", line " + line + ": " + cause);
    }

    @Override
    public int read(char[] target, int offset, int length) throws IOException {
        int count = Math.min(length, head.length() - position);
        head.getChars(position, position + count, target, offset);
        position += count;
        try {
            count = count > 0 ? count : rest.read(target, offset, length);
        } catch (EOFException | ZipException e) {
            throw damaged();
        }
        if (count > 0) {
            last = target[offset + count - 1];
            checkLineLength(target, offset, count);
        }
        return count;
    }

    @Override
    public void close() throws IOException {
        rest.close();
    }

    private void checkLineLength(char[] chars, int offset, int count) throws IOException {
        int at = offset + count;
        while (at > offset && chars[at - 1] != '\n' && chars[at - 1] != '\r') {
            at--;
        }
        unbroken = (at == offset ? unbroken : 0) + offset + count - at;
        if (unbroken > MAX_CHARS) {
            throw new CaptureException(file + " has a line of over 1 MB; check that it is a table");
        }
    }

    private IOException damaged() {
        return new CaptureException(
                file + " is not whole gzip data; copy it again, or take .gz off its name if it is not compressed");
    }
}
