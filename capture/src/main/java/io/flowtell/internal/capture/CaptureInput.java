package io.flowtell.internal.capture;

import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * One file, pipe or standard input to read packets from.
 *
 * @param named whether the user named it, so that it must be a capture; a folder may hold other files too
 */
public record CaptureInput(Path path, boolean named) {
    private static final Path STANDARD_INPUT = Path.of("-");
    private static final Pattern NUMBER = Pattern.compile("[0-9]+");

    /**
     * The inputs that these paths stand for, in reading order. A folder gives the visible files below it, with the
     * numbers in their names ordered by value, as rotated captures need. {@code -} is standard input.
     */
    public static List<CaptureInput> expand(List<Path> paths) throws IOException {
        List<CaptureInput> inputs = new ArrayList<>();
        for (Path path : paths) {
            if (path.equals(STANDARD_INPUT)) {
                inputs.add(new CaptureInput(path, true));
            } else if (Files.isDirectory(path)) {
                for (Path file : filesBelow(path)) {
                    inputs.add(new CaptureInput(file, false));
                }
            } else if (Files.isReadable(path)) {
                inputs.add(new CaptureInput(path, true));
            } else {
                throw Files.exists(path)
                        ? new AccessDeniedException(path.toString())
                        : new NoSuchFileException(path.toString());
            }
        }
        return inputs;
    }

    /** For messages. */
    public String name() {
        return isStandardInput() ? "standard input" : path.toString();
    }

    /** Whether an existing file is this input under the same or another name. */
    public boolean wouldBeOverwrittenBy(Path other) throws IOException {
        Path file = isStandardInput() ? Path.of("/dev/stdin") : path;
        return Files.exists(file) && Files.isSameFile(file, other);
    }

    boolean isStandardInput() {
        return path.equals(STANDARD_INPUT);
    }

    /** Whether a read may wait for a writer. */
    public boolean isStream() {
        return isStandardInput() || !Files.isRegularFile(path);
    }

    FileChannel open() throws IOException {
        return isStandardInput() ? new FileInputStream(FileDescriptor.in).getChannel() : FileChannel.open(path);
    }

    private static List<Path> filesBelow(Path folder) throws IOException {
        record Entry(String key, Path file) implements Comparable<Entry> {
            @Override
            public int compareTo(Entry other) {
                int order = key.compareTo(other.key);
                return order != 0 ? order : file.compareTo(other.file);
            }
        }
        List<Entry> entries = new ArrayList<>();
        Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
                return directory.equals(folder) || isVisible(directory)
                        ? FileVisitResult.CONTINUE
                        : FileVisitResult.SKIP_SUBTREE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                // A broken link is kept, so that opening it says what is missing.
                if (!attributes.isOther() && isVisible(file)) {
                    entries.add(new Entry(sortKey(file), file));
                }
                return FileVisitResult.CONTINUE;
            }
        });
        return entries.stream().sorted().map(Entry::file).toList();
    }

    private static boolean isVisible(Path path) {
        return !String.valueOf(path.getFileName()).startsWith(".");
    }

    private static String sortKey(Path file) {
        return NUMBER.matcher(file.toString())
                .replaceAll(number -> "0".repeat(Math.max(0, 20 - number.group().length())) + number.group());
    }
}
