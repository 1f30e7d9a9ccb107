package io.flowtell.internal.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The files and external tools that tests use. */
public final class TestData {
    private TestData() {}

    /** A file or folder under the repository's {@code testdata}. */
    public static Path testdata(String relative) {
        return root().resolve("testdata").resolve(relative);
    }

    /** A file or folder of the public data sets in {@code FLOWTELL_DATA}; skips the test if it is absent. */
    public static Path publicData(String relative) {
        String folder = Objects.requireNonNullElse(System.getenv("FLOWTELL_DATA"), "../shared/data");
        Path path = root().resolve(folder).resolve(relative).normalize();
        assumeTrue(Files.exists(path), () -> path + " is absent: set FLOWTELL_DATA to the public data sets");
        return path;
    }

    /** Runs a tool and returns the lines it printed; skips the test if it is missing, and fails if it fails. */
    public static List<String> run(String... command) {
        assumeTrue(isInstalled(command[0]), () -> command[0] + " is not installed");
        try {
            Path errors = Files.createTempFile("flowtell-tool", ".err");
            try {
                Process process = new ProcessBuilder(command)
                        .redirectError(errors.toFile())
                        .start();
                process.getOutputStream().close();
                List<String> lines;
                try (var output = process.inputReader()) {
                    lines = output.lines().toList();
                }
                assertThat(process.waitFor())
                        .as("exit status of %s%n%s", String.join(" ", command), Files.readString(errors))
                        .isZero();
                return lines;
            } finally {
                Files.delete(errors);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    public static boolean isInstalled(String tool) {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder).resolve(tool)));
    }

    private static Path root() {
        return Path.of(Objects.requireNonNull(System.getProperty("flowtell.root"), "set -Dflowtell.root"));
    }
}
