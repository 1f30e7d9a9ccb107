package io.flowtell.internal.inline;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds and runs the system's programs, without a shell. */
final class Programs {
    private Programs() {}

    /** Also looks where an ordinary user's PATH does not. */
    static String find(String name, String debianPackage) throws IOException {
        String path = Objects.requireNonNullElse(System.getenv("PATH"), "/usr/bin:/bin") + ":/usr/sbin:/sbin";
        return Stream.of(path.split(File.pathSeparator))
                .map(folder -> Path.of(folder, name))
                .filter(file -> file.isAbsolute() && Files.isExecutable(file))
                .findFirst()
                .orElseThrow(() -> new IOException(
                        "inline mode needs the program " + name + "; install the package " + debianPackage))
                .toString();
    }

    /** Returns the lines that it printed, or throws with them if it failed. */
    static List<String> run(List<String> command, String input) throws IOException {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        } catch (IOException e) {
            // It stopped reading, and its own message says why.
        }
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(
                    command.getFirst() + " failed (" + output.strip().replaceAll("\\s+", " ") + ")");
        }
        return output.lines().toList();
    }
}
