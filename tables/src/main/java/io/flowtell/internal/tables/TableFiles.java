package io.flowtell.internal.tables;

import io.flowtell.internal.capture.CaptureFiles;
import io.flowtell.internal.capture.CaptureInput;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** Finds the tables among the files that a user gave. */
public final class TableFiles {
    private TableFiles() {}

    /** Empty if there is also a capture, since a table beside captures is rather their labels or verdicts. */
    public static List<CaptureInput> unlessCaptures(List<CaptureInput> inputs) throws IOException {
        return unlessCaptures(inputs, TableNames::isTable);
    }

    /** The same, for other files that may stand in for captures. */
    public static List<CaptureInput> unlessCaptures(List<CaptureInput> inputs, Predicate<Path> isWanted)
            throws IOException {
        List<CaptureInput> tables =
                inputs.stream().filter(input -> isWanted.test(input.path())).toList();
        List<CaptureInput> others =
                inputs.stream().filter(input -> !isWanted.test(input.path())).toList();
        if (tables.isEmpty() || others.stream().anyMatch(CaptureInput::isStream)) {
            return List.of();
        }
        try (CaptureFiles files = new CaptureFiles(_ -> {})) {
            return files.open(others) ? List.of() : tables;
        }
    }
}
