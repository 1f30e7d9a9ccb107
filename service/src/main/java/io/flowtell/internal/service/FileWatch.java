package io.flowtell.internal.service;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;

/**
 * Notices that files have changed, by looking: that also works through links, for replaced folders and on network file
 * systems. A change counts once it is the same at two looks in a row, so that a file is not read while it is being saved.
 */
final class FileWatch {
    private final List<Path> files;
    private List<String> reported;
    private List<String> seen;

    FileWatch(List<Path> files) {
        this.files = files;
        seen = look();
        reported = seen;
    }

    /** True once for each change. */
    boolean hasChanged() {
        List<String> now = look();
        boolean changed = now.equals(seen) && !now.equals(reported);
        seen = now;
        reported = changed ? now : reported;
        return changed;
    }

    /** Takes the files as they are now to be known. */
    void reset() {
        seen = look();
        reported = seen;
    }

    private List<String> look() {
        return files.stream().map(FileWatch::version).toList();
    }

    private static String version(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.isRegularFile()
                    ? attributes.fileKey() + " " + attributes.lastModifiedTime() + " " + attributes.size()
                    : "a pipe";
        } catch (IOException e) {
            return "unreadable";
        }
    }
}
