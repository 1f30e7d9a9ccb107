package io.flowtell.internal.tables;

import java.nio.file.Path;
import java.util.Locale;

/** What a file's name says of it, in any letter case. Every classify asks, so it loads nothing else. */
public final class TableNames {
    private static final String GZIP = ".gz";

    private TableNames() {}

    public static boolean isTable(Path file) {
        return is(file, ".csv") || is(file, ".tsv") || isArff(file);
    }

    /** A controller's flow statistics may be in it. */
    public static boolean isJson(Path file) {
        return is(file, ".json") || is(file, ".jsonl") || is(file, ".ndjson");
    }

    static boolean isArff(Path file) {
        return is(file, ".arff");
    }

    static boolean isGzip(Path file) {
        return endsWith(file, GZIP);
    }

    private static boolean is(Path file, String extension) {
        return endsWith(file, extension) || endsWith(file, extension.concat(GZIP));
    }

    private static boolean endsWith(Path file, String end) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(end);
    }
}
