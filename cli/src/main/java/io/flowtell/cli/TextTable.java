package io.flowtell.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Aligns rows for a terminal: the first column to the left, the others to the right. */
final class TextTable {
    private final List<List<String>> rows = new ArrayList<>();

    TextTable row(String... cells) {
        return row(List.of(cells));
    }

    TextTable row(List<String> cells) {
        rows.add(cells.stream().map(Terminal::printable).toList());
        return this;
    }

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String score(double score) {
        return Double.isNaN(score) ? "-" : String.format(Locale.ROOT, "%.3f", score);
    }

    @Override
    public String toString() {
        int[] widths = new int[rows.getFirst().size()];
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths[column] = Math.max(widths[column], row.get(column).length());
            }
        }
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder(row.getFirst());
            line.repeat(' ', widths[0] - line.length());
            for (int column = 1; column < row.size(); column++) {
                line.repeat(' ', 2 + widths[column] - row.get(column).length()).append(row.get(column));
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
