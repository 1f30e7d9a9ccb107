package io.flowtell.internal.pipeline;

import java.util.List;
import tools.jackson.core.io.JsonStringEncoder;

/** The punctuation of rows with named columns. It is worked out once, so that writing a row only copies it. */
public enum RowSyntax {
    /** RFC 4180 with line feeds, and a header row. */
    CSV {
        @Override
        public String header(List<String> columns) {
            return String.join(",", columns) + "\n";
        }

        @Override
        String before(String column, boolean first) {
            return first ? "" : ",";
        }

        @Override
        String quote() {
            return "";
        }

        @Override
        String nothing() {
            return "";
        }

        @Override
        public String text(String value) {
            // A spreadsheet would run these as a formula, quoted or not.
            String inert =
                    startsWithAny(value.stripLeading(), "=+-@") || startsWithAny(value, "\t\r") ? "'" + value : value;
            for (char special : ",;\"\r\n\t".toCharArray()) {
                if (inert.indexOf(special) >= 0) {
                    return '"' + inert.replace("\"", "\"\"") + '"';
                }
            }
            return inert;
        }

        @Override
        String rowEnd() {
            return "\n";
        }
    },

    /** One JSON object a line. */
    JSONL {
        @Override
        public String header(List<String> columns) {
            return "";
        }

        @Override
        String before(String column, boolean first) {
            return (first ? "{" : ",") + text(column) + ":";
        }

        @Override
        String quote() {
            return "\"";
        }

        @Override
        String nothing() {
            return "null";
        }

        @Override
        public String text(String value) {
            StringBuilder quoted = new StringBuilder(quote());
            JsonStringEncoder.getInstance().quoteAsString(value, quoted);
            return quoted.append(quote()).toString();
        }

        @Override
        String rowEnd() {
            return "}\n";
        }
    };

    public abstract String header(List<String> columns);

    /** What comes before a column's value. */
    abstract String before(String column, boolean first);

    /** What surrounds text of our own making, which needs no escaping. */
    abstract String quote();

    /** What stands for a value that is not known. */
    abstract String nothing();

    /** Anyone's text, as a value. */
    public abstract String text(String value);

    abstract String rowEnd();

    private static boolean startsWithAny(String value, String characters) {
        return !value.isEmpty() && characters.indexOf(value.charAt(0)) >= 0;
    }
}
