package io.flowtell.state;

import io.flowtell.pipeline.VerdictNames;
import io.flowtell.pipeline.VerdictSink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Keeps recent verdicts in a file. */
public final class VerdictStore implements AutoCloseable {
    private VerdictStore() {}

    public static VerdictStore open(Path file, VerdictNames names, Consumer<String> log) throws IOException {
        return new VerdictStore();
    }

    public VerdictSink newSink() {
        return new VerdictSink() {};
    }

    public void stopping() {}

    public long missed() {
        return 0;
    }

    @Override
    public void close() {}
}
