package io.flowtell.cli;

import io.flowtell.internal.capture.CaptureFiles;
import io.flowtell.internal.capture.CaptureInput;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Refuses, before any work is done, an output that cannot be written or that would destroy something. */
final class OutputChecks {
    private final List<CaptureInput> inputs;
    private final List<Path> outputs = new ArrayList<>();

    OutputChecks(List<CaptureInput> captures, @Nullable Path model) {
        inputs = new ArrayList<>(captures);
        besides(model == null ? List.of() : List.of(model));
    }

    /** Protects more inputs. */
    OutputChecks besides(List<Path> files) {
        for (Path file : files) {
            inputs.add(new CaptureInput(file, true));
        }
        return this;
    }

    /** Does nothing for null or standard output. */
    OutputChecks check(@Nullable Path output) throws IOException {
        if (output == null || output.equals(Output.STANDARD)) {
            return this;
        }
        Path folder = output.toAbsolutePath().getParent();
        if (folder == null || Files.isDirectory(output)) {
            throw new IOException(output + " is a folder; name a file to write");
        }
        if (!Files.isDirectory(folder)) {
            throw new IOException("cannot write " + output + ": its folder does not exist; create it first");
        }
        if (!Files.isWritable(Files.exists(output) ? output : folder)) {
            throw new AccessDeniedException(output.toString());
        }
        if (Files.isRegularFile(output)) {
            for (CaptureInput input : inputs) {
                if (input.wouldBeOverwrittenBy(output) && (input.named() || isCapture(input))) {
                    throw new IOException(output + " is also an input; write to another file");
                }
            }
        }
        Path absolute = folder.toRealPath().resolve(output.getFileName());
        if (outputs.contains(absolute) && (Files.isRegularFile(output) || !Files.exists(output))) {
            throw new IOException(output + " is named for two outputs; give each its own file");
        }
        outputs.add(absolute);
        return this;
    }

    /** An earlier run's output may lie in a folder of captures, and may be replaced. */
    private static boolean isCapture(CaptureInput input) throws IOException {
        try (CaptureFiles files = new CaptureFiles(_ -> {})) {
            return files.open(List.of(input));
        }
    }
}
