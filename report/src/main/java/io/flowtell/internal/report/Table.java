package io.flowtell.internal.report;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.tr;

import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A table of a name and figures in each row. */
final class Table {
    /** The kind is a class of the style sheet. */
    record Column(String heading, String kind) {
        static Column words(String heading) {
            return new Column(heading, "words");
        }

        static Column figures(String heading) {
            return new Column(heading, "");
        }

        /** Figures that a phone has no room for. */
        static Column minor(String heading) {
            return new Column(heading, "minor");
        }

        /** For {@link Table#bar}s, which a phone has no room for. */
        static Column bars() {
            return new Column("", "bar");
        }
    }

    private final List<Column> columns;
    private final List<DomContent> rows = new ArrayList<>();

    Table(Column... columns) {
        this.columns = List.of(columns);
    }

    static DomContent bar(double fraction, String colour, String tooltip) {
        return new Svg("svg")
                .withClass("meter " + colour)
                .tooltip(tooltip)
                .with(
                        Svg.rect(0, 0, "100%", "100%").attr("rx", 2).withClass("track"),
                        Svg.rect(0, 0, Svg.share(fraction > 0 ? Math.min(1, fraction) : 0), "100%")
                                .attr("rx", 2));
    }

    /** A cell that is not {@link DomContent} is text. */
    Table row(Object... cells) {
        rows.add(tr().with(IntStream.range(0, cells.length)
                .mapToObj(i -> td(cells[i] instanceof DomContent content ? content : text(cells[i].toString()))
                        .withCondClass(!columns.get(i).kind.isEmpty(), columns.get(i).kind))));
        return this;
    }

    DomContent draw() {
        return div(table(
                        thead(tr(each(
                                columns,
                                column -> th(column.heading).withCondClass(!column.kind.isEmpty(), column.kind)))),
                        tbody().with(rows)))
                .withClass("scroll");
    }
}
