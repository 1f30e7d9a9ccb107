package io.flowtell.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultPrettyPrinter;

/**
 * A file, or standard output, whose errors say which it is. A file is not touched before the first write, so a run that
 * fails to start leaves it alone.
 */
final class Output implements WritableByteChannel {
    static final Path STANDARD = Path.of("-");

    /** Whoever read standard output has had enough, as {@code head} does. */
    static final class ReaderLeft extends IOException {
        private static final long serialVersionUID = 1L;
    }

    interface JsonContent {
        void writeJson(JsonGenerator json);
    }

    private final Path path;
    private @Nullable WritableByteChannel channel;

    Output(Path path, Terminal terminal) {
        this.path = path;
        channel = path.equals(STANDARD) ? terminal.data() : null;
    }

    static void print(Terminal terminal, String text) throws IOException {
        writeText(STANDARD, terminal, text);
    }

    static void writeJson(Path path, Terminal terminal, JsonContent content) throws IOException {
        StringWriter text = new StringWriter();
        ObjectWriteContext indented = new ObjectWriteContext.Base() {
            @Override
            public PrettyPrinter getPrettyPrinter() {
                return new DefaultPrettyPrinter();
            }
        };
        try (JsonGenerator json = new JsonFactory().createGenerator(indented, text)) {
            content.writeJson(json);
        }
        writeText(path, terminal, text + "\n");
    }

    /** Writes all the bytes. */
    @Override
    public int write(ByteBuffer bytes) throws IOException {
        if (channel == null) {
            channel = FileChannel.open(path, CREATE, WRITE, TRUNCATE_EXISTING);
        }
        int length = bytes.remaining();
        try {
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
            return length;
        } catch (IOException e) {
            // The JDK gives no error number, only the C library's words for it.
            if (path.equals(STANDARD) && "Broken pipe".equals(e.getMessage())) {
                throw new ReaderLeft();
            }
            String name = path.equals(STANDARD) ? "standard output" : path.toString();
            throw new IOException(
                    "cannot write " + name + ": " + e.getMessage()
                            + "; it is incomplete, so make room or write elsewhere",
                    e);
        }
    }

    @Override
    public boolean isOpen() {
        return channel == null || channel.isOpen();
    }

    @Override
    public void close() throws IOException {
        if (channel != null && !path.equals(STANDARD)) {
            channel.close();
        }
    }

    static void writeText(Path path, Terminal terminal, String text) throws IOException {
        try (Output output = new Output(path, terminal)) {
            output.write(ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)));
        }
    }
}
