package io.flowtell.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.NoSuchFileException;

/** Words an exception as one line that names the cause and the remedy. */
final class Failures {
    private Failures() {}

    static String describe(Throwable error) {
        return switch (error) {
            case NoSuchFileException e -> e.getFile() + " does not exist; check the path";
            case AccessDeniedException e -> "no permission to use " + e.getFile() + "; check its owner and mode";
            case FileSystemLoopException e -> e.getFile() + " links to a folder that holds it; remove the link";
            case IOException e -> String.valueOf(e.getMessage());
            case OutOfMemoryError _ ->
                "out of memory; lower --memory, use fewer captures, or raise the heap with FLOWTELL_OPTS=-Xmx8g";
            default -> "internal error (" + error + "); please report it with the output of --debug";
        };
    }
}
