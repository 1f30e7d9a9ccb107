package io.flowtell.benchmarks;

import java.math.BigDecimal;

/** A bound that a figure should keep. */
record Target(String text, double least, double most) {
    static Target atMost(double bound, String unit) {
        return new Target("≤ " + plain(bound) + unit, Double.NEGATIVE_INFINITY, bound);
    }

    static Target atLeast(double bound, String unit) {
        return new Target("≥ " + plain(bound) + unit, bound, Double.POSITIVE_INFINITY);
    }

    static Target exactly(long count) {
        return new Target(ResultTable.whole((double) count), (double) count, (double) count);
    }

    boolean isMetBy(double figure) {
        return figure >= least && figure <= most;
    }

    /** As a table says it. */
    String verdictOn(double figure) {
        return isMetBy(figure) ? "met" : "**missed**";
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
}
