package io.flowtell.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;
import java.nio.charset.StandardCharsets;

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

    void say(String line) {
        messages.println("flowtell: ".concat(printable(line)));
    }

    PrintWriter helpWriter() {
        return new PrintWriter(Channels.newOutputStream(data), true, StandardCharsets.UTF_8);
    }
}
