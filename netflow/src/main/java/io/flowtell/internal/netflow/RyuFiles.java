package io.flowtell.internal.netflow;

import io.flowtell.internal.capture.CaptureException;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** The flow records in saved replies of Ryu's {@code /stats/flow}. Several files are one stream, as a polling loop may save them. */
public final class RyuFiles implements PacketSource {
    private static final int FLOWS_PER_POLL = 128;

    private final Iterator<Path> files;
    private final Consumer<String> warnings;
    private final ReplyRecords records = new ReplyRecords();
    private @Nullable RyuReader reader;
    private @Nullable FlowReply ahead;
    private Path file = Path.of("");

    /**
     * Reads the first reply, so that a wrong file is refused before any output.
     *
     * @param warnings takes a line for each file that is cut short
     */
    public RyuFiles(List<Path> files, Consumer<String> warnings) throws IOException {
        this.files = List.copyOf(files).iterator();
        this.warnings = warnings;
        try {
            ahead = next();
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Whether it starts with a reply. False for a pipe, which can be read only once, and for what cannot be read. */
    public static boolean holdsReplies(Path file) {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (RyuFiles replies = new RyuFiles(List.of(file), _ -> {})) {
            return replies.ahead != null;
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public int poll(PacketHandler handler) throws IOException {
        if (records.waiting() == 0) {
            FlowReply reply = ahead == null ? next() : ahead;
            ahead = null;
            if (reply == null) {
                return END;
            }
            records.takeRecorded(reply, handler);
        }
        return records.deliver(FLOWS_PER_POLL, records.latestNs(), handler);
    }

    @Override
    public void close() throws IOException {
        RyuReader open = reader;
        reader = null;
        if (open != null) {
            open.close();
        }
    }

    private @Nullable FlowReply next() throws IOException {
        while (reader != null || files.hasNext()) {
            try {
                if (reader == null) {
                    file = files.next();
                    reader = open(file);
                }
                FlowReply reply = reader.next();
                if (reply != null) {
                    return reply;
                }
            } catch (EOFException e) {
                warnings.accept(file + " is cut short; the results cover its whole replies");
            } catch (ZipException e) {
                throw new CaptureException(file + " is damaged gzip data; copy it again");
            }
            close();
        }
        return null;
    }

    private static RyuReader open(Path file) throws IOException {
        InputStream in = JsonRecordFiles.openPlainOrGzip(file);
        try {
            return new RyuReader(
                    in,
                    file.toString(),
                    "give only replies of Ryu's /stats/flow/<dpid>, or flow records with one on each line (jq -c)");
        } catch (IOException | RuntimeException e) {
            in.close();
            throw e;
        }
    }
}
