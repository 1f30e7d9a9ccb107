package io.flowtell.internal.pipeline;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** A blocking channel to which several threads write, each buffer in one piece. */
public final class SharedChannel {
    private final WritableByteChannel channel;

    public SharedChannel(WritableByteChannel channel) {
        this.channel = channel;
    }

    /** Undoes the wrapping of {@link #writeUnchecked}. */
    public static IOException causeOf(UncheckedIOException wrapped) {
        return Objects.requireNonNull(wrapped.getCause());
    }

    void write(String text) throws IOException {
        write(StandardCharsets.UTF_8.encode(text));
    }

    /** For the packet path, whose callbacks declare no exception. */
    public void writeUnchecked(ByteBuffer bytes) {
        try {
            write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Even nothing is written, since a channel may open its file at the first write. */
    private synchronized void write(ByteBuffer bytes) throws IOException {
        do {
            channel.write(bytes);
        } while (bytes.hasRemaining());
    }
}
