package io.flowtell.internal.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table as people and spreadsheets save it: with commas, semicolons or tabs, the columns in any order and
 * letter case, a title above the header, empty rows and {@code #} comments. A row is one line.
 */
public final class TableFile {
    /** See {@link Visitor#columns}. No heading is spelt so. */
    public static final String IGNORED = "-";

    private static final Limit SMALL = new Limit(1, Integer.MAX_VALUE);

    /** The headings of columns that are for people alone. */
    private static final Pattern NOTES = Pattern.compile("(note|comment|remark|description)s?");

    private static final List<CSVFormat> FORMATS = Stream.of(',', ';', '\t')
            .map(delimiter -> CSVFormat.DEFAULT
                    .builder()
                    .setDelimiter(delimiter)
                    .setIgnoreSurroundingSpaces(true)
                    .get())
            .toList();

    /** A row, with its line counted from 1. */
    public record Row(Path file, int line, Map<String, String> cells) {
        /** Without surrounding spaces; empty if the row or the table lacks it. */
        public String get(String column) {
            return cells.getOrDefault(column, "");
        }

        /** An error for the user, which names this line. */
        public IOException error(String cause) {
            return new IOException(file + ", line " + line + ": " + cause);
        }
    }

    /** How large a table may be. */
    public record Limit(int megabytes, int lines) {
        long bytes() {
            return (long) megabytes << 20;
        }
    }

    /** Takes a table row by row, and decides what its headings mean. */
    public interface Visitor {
        /**
         * Offered each line in turn, until one is the header.
         *
         * @param headings in lower case, with {@code _} between words
         * @return null if this is not the header; else each heading's name in a {@link Row}, which is {@link #IGNORED} to
         *     leave the column out, or empty to refuse any cell in it
         */
        @Nullable
        List<String> columns(List<String> headings, Row place) throws IOException;

        /** Every row below the header that has a cell in a column that is not ignored. */
        void onRow(Row row) throws IOException;
    }

    private TableFile() {}

    /**
     * The rows below the header of a table of up to 1 MB. Any other column, except one of notes, is an error, since it may be
     * a misspelt one.
     *
     * @param required column names in lower case, with {@code _} between words, as are the optional ones
     */
    public static List<Row> read(Path file, List<String> required, List<String> optional) throws IOException {
        TableLines.checkSize(file, SMALL);
        return read(file, Files.newInputStream(file), required, optional);
    }

    /** As {@link #read(Path, List, List)}, from a stream, which it closes. Errors name the file. */
    public static List<Row> read(Path file, InputStream in, List<String> required, List<String> optional)
            throws IOException {
        List<String> known = Stream.concat(required.stream(), optional.stream()).toList();
        List<Row> rows = new ArrayList<>();
        boolean hasHeader = scan(file, in, SMALL, new Visitor() {
            @Override
            public @Nullable List<String> columns(List<String> headings, Row place) throws IOException {
                if (!headings.containsAll(required)) {
                    return null;
                }
                checkHeader(headings, known, place);
                return headings;
            }

            @Override
            public void onRow(Row row) throws IOException {
                removeNotes(row);
                if (!row.cells.isEmpty()) {
                    rows.add(row);
                }
            }
        });
        if (!hasHeader) {
            throw new IOException(file + " has no header; begin it with the line " + String.join(",", known));
        }
        return rows;
    }

    /** As {@link #read(Path, List, List)}, but a file that is neither marked nor UTF-8 is taken as Windows-1252. */
    public static List<Row> readAlsoWindowsText(Path file, List<String> required) throws IOException {
        TableLines.checkSize(file, SMALL);
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes((int) SMALL.bytes() + 1);
        }
        boolean marked =
                TableLines.afterByteOrderMark(new ByteArrayInputStream(bytes)).hasBOM();
        if (!marked && !Arrays.equals(bytes, new String(bytes, UTF_8).getBytes(UTF_8))) {
            bytes = new String(bytes, Charset.forName("windows-1252")).getBytes(UTF_8);
        }
        return read(file, new ByteArrayInputStream(bytes), required, List.of());
    }

    /** Holds one line at a time. False if no line of the first megabyte is the header. */
    public static boolean scan(Path file, Limit limit, Visitor visitor) throws IOException {
        TableLines.checkSize(file, limit);
        return scan(file, Files.newInputStream(file), limit, visitor);
    }

    private static boolean scan(Path file, InputStream in, Limit limit, Visitor visitor) throws IOException {
        try (TableLines lines = new TableLines(file, in, limit)) {
            long searched = 0;
            for (String line; searched <= SMALL.bytes() && (line = lines.next()) != null; ) {
                searched += line.length() + 1;
                for (CSVFormat format : FORMATS) {
                    List<String> columns =
                            visitor.columns(headerOrNothing(line, format), new Row(file, lines.number(), Map.of()));
                    if (columns != null) {
                        visitRows(file, lines, format, columns, visitor);
                        return true;
                    }
                }
            }
            return false;
        }
    }

    private static List<String> headerOrNothing(String line, CSVFormat format) throws IOException {
        try {
            return cells(line, format).stream()
                    .map(name -> name.toLowerCase(Locale.ROOT).replaceAll("[\\h-]+", "_"))
                    .toList();
        } catch (UncheckedIOException e) {
            return List.of();
        }
    }

    private static void checkHeader(List<String> header, List<String> known, Row place) throws IOException {
        for (String name : header) {
            if (!name.isEmpty() && !known.contains(name) && !NOTES.matcher(name).matches()) {
                throw place.error("unknown column '" + name + "'; the columns are " + String.join(", ", known));
            }
            if (!name.isEmpty() && header.indexOf(name) != header.lastIndexOf(name)) {
                throw place.error("two columns are named " + name + "; remove one");
            }
        }
    }

    private static void visitRows(Path file, TableLines lines, CSVFormat format, List<String> columns, Visitor visitor)
            throws IOException {
        for (String line; (line = lines.next()) != null; ) {
            Row row = new Row(file, lines.number(), new LinkedHashMap<>());
            try {
                fill(row, cells(line, format), columns);
            } catch (UncheckedIOException e) {
                throw row.error("a quotation mark is out of place; put a pair of them around a whole cell");
            }
            if (!row.cells.isEmpty()) {
                visitor.onRow(row);
            }
        }
    }

    private static void fill(Row row, List<String> cells, List<String> columns) throws IOException {
        for (int column = 0; column < cells.size(); column++) {
            String cell = cells.get(column);
            if (cell.isEmpty()) {
                continue;
            }
            if (column >= columns.size() || columns.get(column).isEmpty()) {
                throw row.error("'" + cell + "' is under no heading; remove it, or quote a cell that holds a comma");
            }
            if (!columns.get(column).equals(IGNORED)) {
                row.cells.put(columns.get(column), cell);
            }
        }
    }

    private static void removeNotes(Row row) throws IOException {
        for (String column : List.copyOf(row.cells.keySet())) {
            if (NOTES.matcher(column).matches()) {
                String note = row.get(column);
                if (note.matches("\\d+%?")) {
                    throw row.error("the note '" + note + "' may be the end of a number; write decimals with a point");
                }
                row.cells.remove(column);
            }
        }
    }

    /** Those before any comment, which a spreadsheet's #N/A is not. Throws {@link UncheckedIOException} for bad quoting. */
    private static List<String> cells(String line, CSVFormat format) throws IOException {
        if (line.isBlank() || line.stripLeading().startsWith("#")) {
            return List.of();
        }
        return Arrays.stream(split(line, format))
                .map(cell -> cell.replace('\u00A0', ' ').strip())
                .takeWhile(cell -> !cell.equals("#") && !cell.startsWith("# "))
                .toList();
    }

    /** Making a parser costs more than all else that is done with a row, so only quotation marks get one. */
    private static String[] split(String line, CSVFormat format) throws IOException {
        if (line.indexOf('"') < 0) {
            return line.split(format.getDelimiterString(), -1);
        }
        try (CSVParser parser = CSVParser.parse(line, format)) {
            return parser.getRecords().getFirst().values();
        }
    }
}
