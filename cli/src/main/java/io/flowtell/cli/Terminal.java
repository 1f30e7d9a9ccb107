package io.flowtell.cli;

import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Where a command's data and its messages go. */
record Terminal(WritableByteChannel data, PrintWriter messages) {
    static Terminal system() {
        return new Terminal(
                new FileOutputStream(FileDescriptor.out).getChannel(),
                new PrintWriter(System.err, true, StandardCharsets.UTF_8));
    }

    /** Replaces control characters, with which a label or a file name could take over the terminal. */
    static String printable(String text) {
        StringBuilder safe = new StringBuilder(text);
        for (int i = 0; i < safe.length(); i++) {
            if (Character.isISOControl(safe.charAt(i))) {
                safe.setCharAt(i, '?');
            }
        }
        return safe.toString();
    }

    /** Whether a person is watching, so that text may be drawn over. */
    boolean isInteractive() {
        // A console means that standard output is a terminal, but messages may still go to a log.
        try {
            return Optional.ofNullable(System.console())
                            .filter(Console::isTerminal)
                            .isPresent()
                    && Files.isSameFile(Path.of("/dev/stdout"), Path.of("/dev/stderr"));
        } catch (IOException e) {
            return false;
        }
    }

    void say(String line) {
        messages.println("flowtell: ".concat(printable(line)));
    }

    PrintWriter helpWriter() {
        return new PrintWriter(Channels.newOutputStream(data), true, StandardCharsets.UTF_8);
    }
}
