package io.flowtell.pipeline;

import io.flowtell.inference.Model;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;

/** One stream of verdict rows that all workers write to. Rows stay whole; their order is not defined. */
public final class VerdictOutput {
    private final Model model;
    private final VerdictFormat format;
    private final boolean atEnd;
    private final WritableByteChannel channel;

    /**
     * @param atEnd whether a row is written when its flow ends, with its counters, and not when it is decided
     * @param channel blocking; it stays the caller's to close
     */
    public VerdictOutput(Model model, VerdictFormat format, boolean atEnd, WritableByteChannel channel) {
        this.model = model;
        this.format = format;
        this.atEnd = atEnd;
        this.channel = channel;
    }

    /** Call it once, before the first replay. */
    public void writeHeader() throws IOException {
        write(StandardCharsets.UTF_8.encode(format.header(VerdictWriter.columns(atEnd))));
    }

    /** A sink for one more worker. */
    public VerdictSink newSink() {
        return new VerdictWriter(model, format, atEnd, rows -> {
            try {
                write(rows);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private synchronized void write(ByteBuffer bytes) throws IOException {
        // Even an empty header is passed on, for a channel that opens its file at the first write.
        do {
            channel.write(bytes);
        } while (bytes.hasRemaining());
    }
}
