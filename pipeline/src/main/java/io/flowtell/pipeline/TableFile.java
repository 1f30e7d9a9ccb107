package io.flowtell.pipeline;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/**
 * Reads a small table as people and spreadsheets save it: with commas, semicolons or tabs, the columns in any order and
 * letter case, a title above the header, empty rows and {@code #} comments. A row is one line.
 */
public final class TableFile {
    private static final int MAX_BYTES = 1 << 20;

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

    private TableFile() {}

    /**
     * The rows below the header. Any other column, except one of notes, is an error, since it may be a misspelt one.
     *
     * @param required column names in lower case, with {@code _} between words, as are the optional ones
     */
    public static List<Row> read(Path file, List<String> required, List<String> optional) throws IOException {
        List<String> lines = text(file).lines().toList();
        List<String> known = Stream.concat(required.stream(), optional.stream()).toList();
        for (int i = 0; i < lines.size(); i++) {
            for (CSVFormat format : FORMATS) {
                List<String> header = headerOrNothing(lines.get(i), format);
                if (header.containsAll(required)) {
                    checkHeader(header, known, new Row(file, i + 1, Map.of()));
                    return rows(file, lines, i + 1, format, header);
                }
            }
        }
        throw new IOException(file + " has no header; begin it with the line " + String.join(",", known));
    }

    private static String text(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException(file + " is a folder; name a CSV file");
        }
        try (InputStream raw = Files.newInputStream(file);
                BOMInputStream in = BOMInputStream.builder()
                        .setInputStream(raw)
                        .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                        .get()) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IOException(file + " is over 1 MB, too large for this table; check the path");
            }
            return new String(bytes, Charset.forName(Objects.requireNonNullElse(in.getBOMCharsetName(), "UTF-8")));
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

    private static List<Row> rows(Path file, List<String> lines, int first, CSVFormat format, List<String> header)
            throws IOException {
        List<Row> rows = new ArrayList<>();
        for (int i = first; i < lines.size(); i++) {
            Row row = new Row(file, i + 1, new HashMap<>());
            try {
                fill(row, cells(lines.get(i), format), header);
            } catch (UncheckedIOException e) {
                throw row.error("a quotation mark is out of place; put a pair of them around a whole cell");
            }
            if (!row.cells.isEmpty()) {
                rows.add(row);
            }
        }
        return rows;
    }

    private static void fill(Row row, List<String> cells, List<String> header) throws IOException {
        for (int column = 0; column < cells.size(); column++) {
            String cell = cells.get(column);
            if (cell.isEmpty()) {
                continue;
            }
            if (column >= header.size() || header.get(column).isEmpty()) {
                throw row.error("'" + cell + "' is under no heading; remove it, or quote a cell that holds a comma");
            }
            if (!NOTES.matcher(header.get(column)).matches()) {
                row.cells.put(header.get(column), cell);
            } else if (cell.matches("\\d+%?")) {
                throw row.error("the note '" + cell + "' may be the end of a number; write decimals with a point");
            }
        }
    }

    /** Those before any comment, which a spreadsheet's #N/A is not. Throws {@link UncheckedIOException} for bad quoting. */
    private static List<String> cells(String line, CSVFormat format) throws IOException {
        if (line.isBlank() || line.stripLeading().startsWith("#")) {
            return List.of();
        }
        try (CSVParser parser = CSVParser.parse(line, format)) {
            return parser.getRecords().getFirst().stream()
                    .map(cell -> cell.replace('\u00A0', ' ').strip())
                    .takeWhile(cell -> !cell.equals("#") && !cell.startsWith("# "))
                    .toList();
        }
    }
}
