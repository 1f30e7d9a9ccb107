package io.flowtell.internal.report;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h3;

import j2html.tags.DomContent;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Marks between two axes, drawn in the order given. Positions are percentages and only shapes are stretched, so text keeps
 * its size at any width. A colour is a class of the style sheet.
 */
final class Chart {
    /** More names than this along the bottom would collide on a phone, which then shows every other one. */
    private static final int NARROW_TICKS = 4;

    private static final int NARROW_CHARACTERS = 26;

    /** Gaps between more columns than this would be under a pixel wide, and uneven. */
    private static final int SPACED_COLUMNS = 64;

    record Point(double x, double y) {}

    private final Axis x;
    private final Axis y;
    private final Svg svg = new Svg("svg").attr("role", "img");

    /** @param description for those who cannot see it */
    Chart(String description, Axis x, Axis y) {
        this.x = x;
        this.y = y;
        svg.attr("aria-label", description);
        for (Axis.Tick tick : y.ticks()) {
            String at = Svg.share(down(tick.value()));
            svg.with(
                    new Svg("line")
                            .withClass("grid")
                            .attr("x2", "100%")
                            .attr("y1", at)
                            .attr("y2", at),
                    Svg.text(-8, at, "end", tick.text()).attr("dy", 4));
        }
        boolean crowded = x.ticks().size() > NARROW_TICKS
                && x.ticks().stream().mapToInt(tick -> tick.text().length()).sum() > NARROW_CHARACTERS;
        for (int i = 0; i < x.ticks().size(); i++) {
            Axis.Tick tick = x.ticks().get(i);
            String at = Svg.share(x.position(tick.value()));
            svg.with(
                    new Svg("line")
                            .withClass("grid")
                            .attr("x1", at)
                            .attr("x2", at)
                            .attr("y1", "100%")
                            .attr("y2", "102.5%"),
                    Svg.text(at, "100%", "middle", tick.text())
                            .attr("dy", 19)
                            .withCondClass(crowded && i % 2 == 1, "minor"));
        }
    }

    /** One layer of stacked columns: column i runs from x = i to i + 1, and from its bottom to its top. */
    Chart columns(double[] bottoms, double[] tops, String colour) {
        StringBuilder path = new StringBuilder();
        double margin = tops.length <= SPACED_COLUMNS ? 0.08 : 0;
        for (int i = 0; i < tops.length; i++) {
            if (tops[i] > bottoms[i]) {
                double left = i + margin;
                double right = i + 1 - margin;
                path.append("M" + corner(left, bottoms[i]) + " " + corner(left, tops[i]) + " " + corner(right, tops[i])
                        + " " + corner(right, bottoms[i]) + "Z");
            }
        }
        return stretched(path.toString(), "area " + colour);
    }

    Chart line(List<Point> points, String colour) {
        return stretched(
                points.stream().map(point -> corner(point.x, point.y)).collect(Collectors.joining(" ", "M", "")),
                "line " + colour);
    }

    /** A thin dashed line to compare with. */
    Chart guide(Point from, Point to) {
        return line(List.of(from, to), "guide soft");
    }

    Chart dot(Point point, double radius, String colour, String tooltip) {
        svg.with(new Svg("circle")
                .withClass("dot " + colour)
                .attr("cx", Svg.share(x.position(point.x)))
                .attr("cy", Svg.share(down(point.y)))
                .attr("r", Svg.number(radius))
                .tooltip(tooltip));
        return this;
    }

    /** A strip of the full height: of the kind "gap" it is shaded, and of the kind "hover" only while pointed at. */
    Chart strip(double from, double to, String kind, String tooltip) {
        svg.with(Svg.rect(Svg.share(x.position(from)), 0, Svg.share(x.position(to) - x.position(from)), "100%")
                .withClass(kind)
                .tooltip(tooltip));
        return this;
    }

    DomContent draw() {
        return div(svg).withClass("chart");
    }

    DomContent draw(String yCaption, String xCaption) {
        return each(h3(yCaption), draw(), div(xCaption).withClass("caption"));
    }

    private Chart stretched(String path, String classes) {
        svg.with(new Svg("svg")
                .attr("viewBox", "0 0 100 100")
                .attr("preserveAspectRatio", "none")
                .with(new Svg("path").withClass(classes).attr("d", path)));
        return this;
    }

    private String corner(double across, double up) {
        return Svg.number(100 * x.position(across)) + "," + Svg.number(100 * down(up));
    }

    private double down(double value) {
        return 1 - y.position(value);
    }
}
