package io.flowtell.internal.netflow;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flowtell.internal.capture.CaptureException;
import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.encoder.ClientWindows;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;

/** The flow records in files that have a {@link JsonRecord} on each line. Several files are one stream. */
public final class JsonRecordFiles implements PacketSource {
    private static final int LINES_PER_POLL = 256;

    private final Iterator<Path> files;
    private final Consumer<String> warnings;
    private final byte[] buffer = new byte[4 * JsonRecord.MAX_BYTES];
    private @Nullable InputStream in;
    private Path file = Path.of("");
    private int start;
    private int end;
    private long line;
    private boolean inLongLine;
    private boolean warned;
    private boolean clockSet;
    private int wholeFlows;

    /** @param warnings takes each file's first bad line, and a line for each file that is cut short */
    public JsonRecordFiles(List<Path> files, Consumer<String> warnings) {
        this.files = List.copyOf(files).iterator();
        this.warnings = warnings;
    }

    /** Whether one of its first lines names a flow's source. False for a pipe, which can be read only once, and for what cannot be read. */
    public static boolean holdsRecords(Path file) {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        byte[] head = new byte[2 * JsonRecord.MAX_BYTES];
        try (InputStream in = openPlainOrGzip(file)) {
            in.readNBytes(head, 0, head.length);
        } catch (IOException _) {
            // What was read until then decides.
        }
        return new String(head, UTF_8).lines().anyMatch(JsonRecordFiles::namesSource);
    }

    @Override
    public int poll(PacketHandler handler) throws IOException {
        int lines = 0;
        for (int at = start; at < end && lines < LINES_PER_POLL; at = start) {
            while (at < end && buffer[at] != '\n') {
                at++;
            }
            if (at == end) {
                break;
            }
            takeLine(at, handler);
            lines++;
        }
        return lines > 0 || fill(handler) ? lines : END;
    }

    @Override
    public void close() throws IOException {
        InputStream open = in;
        in = null;
        if (open != null) {
            open.close();
        }
    }

    static InputStream openPlainOrGzip(Path file) throws IOException {
        InputStream in = new BufferedInputStream(Files.newInputStream(file));
        try {
            in.mark(Short.BYTES);
            boolean gzip = (in.read() | in.read() << Byte.SIZE) == GZIPInputStream.GZIP_MAGIC;
            in.reset();
            return gzip ? new GZIPInputStream(in) : in;
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }

    private static boolean namesSource(String line) {
        try (JsonParser json = JsonFields.JSON.createParser(ObjectReadContext.empty(), line.getBytes(UTF_8))) {
            if (json.nextToken() == JsonToken.START_OBJECT) {
                for (String field; (field = json.nextName()) != null; json.skipChildren()) {
                    if (JsonFields.namesSource(field)) {
                        return true;
                    }
                    json.nextToken();
                }
            }
            return false;
        } catch (JacksonException _) {
            return false;
        }
    }

    /** The buffer has no whole line. False once all files are read. */
    private boolean fill(PacketHandler handler) throws IOException {
        if (end - start > JsonRecord.MAX_BYTES) {
            takeLine(end, handler);
            inLongLine = true;
        }
        System.arraycopy(buffer, start, buffer, 0, end - start);
        end -= start;
        start = 0;
        try {
            if (in == null) {
                if (!files.hasNext()) {
                    return false;
                }
                file = files.next();
                line = 0;
                warned = false;
                in = openPlainOrGzip(file);
            }
            int read = in.read(buffer, end, buffer.length - end);
            if (read >= 0) {
                end += read;
                return true;
            }
        } catch (EOFException _) {
            warnings.accept(file + " is cut short; the results cover its whole lines");
        } catch (ZipException _) {
            throw new CaptureException(file + " is damaged gzip data; copy it again");
        }
        takeLine(end, handler);
        close();
        return true;
    }

    private void takeLine(int lineEnd, PacketHandler handler) {
        int from = start;
        start = Math.min(lineEnd + 1, end);
        if (inLongLine) {
            inLongLine = false;
            return;
        }
        line++;
        if (lineEnd == from || (lineEnd == from + 1 && buffer[from] == '\r')) {
            return;
        }
        handler.onExport(ExportCounter.RECORDS, 1);
        switch (JsonRecord.parse(buffer, from, lineEnd - from)) {
            case JsonRecord.Direction(FlowRecord record, boolean guessedPackets) -> {
                handler.onExport(ExportCounter.GUESSED_PACKETS, guessedPackets ? 1 : 0);
                deliver(record, handler);
            }
            case JsonRecord.Whole whole -> deliver(whole, handler);
            case JsonRecord.Bad(String complaint) -> {
                handler.onExport(ExportCounter.BAD_RECORDS, 1);
                if (!warned) {
                    warnings.accept(file + ", line " + line + ", " + complaint + "; such lines are passed over");
                }
                warned = true;
            }
        }
    }

    /** As an exporter of its own, so that it pairs with no other line. */
    private void deliver(JsonRecord.Whole whole, PacketHandler handler) {
        whole.first().exporter = ++wholeFlows;
        deliver(whole.first(), handler);
        if (whole.second() != null) {
            whole.second().exporter = wholeFlows;
            deliver(whole.second(), handler);
        }
    }

    private void deliver(FlowRecord record, PacketHandler handler) {
        if (!clockSet) {
            // So that the clock's spans are those of the records' own time, whichever record a reader starts at.
            handler.onSilence(record.arrivalNs - record.arrivalNs % ClientWindows.Turn.SPAN_NS);
            clockSet = true;
        }
        handler.onFlowRecord(record);
    }
}
