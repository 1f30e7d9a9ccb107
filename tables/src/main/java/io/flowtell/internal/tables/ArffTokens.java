package io.flowtell.internal.tables;

import com.google.common.primitives.Ints;
import java.util.Locale;
import java.util.Objects;

/** The names and values of one ARFF line. They end at a comma, a space or a brace, unless quoted, and % starts a comment. */
final class ArffTokens {
    private String line = "";
    private int at;
    private char[] token = new char[256];
    private int length;

    void begin(String text) {
        line = text;
        at = 0;
        if (token.length < text.length()) {
            token = new char[2 * text.length()];
        }
    }

    /** Passes over the sign if it comes next. */
    boolean skip(char sign) {
        skipSpaces();
        boolean found = at < line.length() && line.charAt(at) == sign;
        at += found ? 1 : 0;
        return found;
    }

    /** Reads a token and the comma after it. False at a brace, a comment or the end. */
    boolean next() {
        skipSpaces();
        length = 0;
        if (at == line.length() || stops(line.charAt(at))) {
            return false;
        }
        char first = line.charAt(at);
        if (first == '\'' || first == '"') {
            readQuoted(first);
        } else {
            for (char next; at < line.length() && (next = line.charAt(at)) > ' ' && next != ',' && !stops(next); at++) {
                token[length++] = next;
            }
        }
        skip(',');
        return true;
    }

    /** In lower case; empty if there is none. */
    String nextKeyword() {
        next();
        return token().toLowerCase(Locale.ROOT);
    }

    String token() {
        return new String(token, 0, length);
    }

    /** The token as a sparse row's column; negative if it is none. */
    int index() {
        return Objects.requireNonNullElse(Ints.tryParse(token()), -1);
    }

    void addTo(Cells cells) {
        cells.add(token, 0, length);
    }

    private void readQuoted(char quote) {
        for (at++; at < line.length(); ) {
            char next = line.charAt(at++);
            if (next == quote) {
                return;
            }
            if (next == '\\' && at < line.length()) {
                next = line.charAt(at++);
                int escape = "tnr".indexOf(next);
                next = escape < 0 ? next : "\t\n\r".charAt(escape);
            }
            token[length++] = next;
        }
    }

    private void skipSpaces() {
        while (at < line.length() && line.charAt(at) <= ' ') {
            at++;
        }
    }

    private static boolean stops(char sign) {
        return sign == '{' || sign == '}' || sign == '%';
    }
}
