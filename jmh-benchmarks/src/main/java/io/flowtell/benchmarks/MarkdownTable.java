package io.flowtell.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table under a heading, with notes below it. */
final class MarkdownTable {
    private final String head;
    private final List<String> rows = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();

    /** @param alignedRight asked with each column's number, from 0 */
    MarkdownTable(String title, List<String> columns, IntPredicate alignedRight) {
        head = "\n### " + title + "\n\n" + line(columns)
                + IntStream.range(0, columns.size())
                        .mapToObj(column -> alignedRight.test(column) ? "--:" : "---")
                        .collect(Collectors.joining("|", "|", "|\n"));
    }

    void add(List<String> cells) {
        rows.add(line(cells));
    }

    void note(String sentence) {
        notes.add(sentence);
    }

    /** Empty if there are no rows. */
    String markdown() {
        if (rows.isEmpty()) {
            return "";
        }
        return head + String.join("", rows) + (notes.isEmpty() ? "" : "\n" + String.join("\n", notes) + "\n");
    }

    private static String line(List<String> cells) {
        return "| " + String.join(" | ", cells) + " |\n";
    }
}
