package io.flowtell.internal.report;

import j2html.tags.ContainerTag;
import java.math.BigDecimal;

/** An SVG element. Its text and attributes are escaped like any other tag's. */
final class Svg extends ContainerTag<Svg> {
    Svg(String name) {
        super(name);
    }

    static Svg rect(Object x, Object y, Object width, Object height) {
        return new Svg("rect").attr("x", x).attr("y", y).attr("width", width).attr("height", height);
    }

    /** @param anchor start, middle or end */
    static Svg text(Object x, Object y, String anchor, String text) {
        return new Svg("text")
                .attr("x", x)
                .attr("y", y)
                .attr("text-anchor", anchor)
                .withText(text);
    }

    /** A share of the enclosing picture's width or height. */
    static String share(double fraction) {
        return number(100 * fraction) + "%";
    }

    static String number(double value) {
        return BigDecimal.valueOf(Math.round(100 * value), 2)
                .stripTrailingZeros()
                .toPlainString();
    }

    Svg tooltip(String text) {
        return with(new Svg("title").withText(text));
    }
}
