package io.flowtell.internal.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** Numbers as the pages spell them. */
final class Units {
    private static final List<String> PREFIXES = List.of("", "k", "M", "G", "T", "P", "E");
    private static final MathContext THREE_DIGITS = new MathContext(3);

    private record Span(String name, long ns) {}

    private static final List<Span> SPANS = List.of(
            new Span("year", 31_556_952_000_000_000L),
            new Span("day", 86_400_000_000_000L),
            new Span("hour", 3_600_000_000_000L),
            new Span("minute", 60_000_000_000L),
            new Span("second", 1_000_000_000),
            new Span("millisecond", 1_000_000));

    private Units() {}

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** Such as 12.3k. */
    static String brief(double count) {
        return prefixed(count, "");
    }

    /** In powers of 1,000. */
    static String bytes(double bytes) {
        return prefixed((double) Math.round(bytes), " ") + "B";
    }

    /** Never rounds a part to nothing or to the whole. */
    static String percent(double part, double whole) {
        double percent = part == 0 ? 0 : 100 * part / whole;
        if (percent > 0 && percent < 0.05) {
            return "<0.1%";
        }
        return percent >= 99.95 && part < whole ? ">99.9%" : String.format(Locale.ROOT, "%.1f%%", percent);
    }

    static String score(double score) {
        return String.format(Locale.ROOT, "%.3f", score);
    }

    /** To three digits. */
    static String decimal(double value) {
        return BigDecimal.valueOf(value)
                .round(THREE_DIGITS)
                .stripTrailingZeros()
                .toPlainString();
    }

    static String duration(long ns) {
        Span unit = SPANS.stream().filter(span -> span.ns <= ns).findFirst().orElse(SPANS.getLast());
        String amount = decimal((double) ns / unit.ns);
        return amount + " " + unit.name + (amount.equals("1") ? "" : "s");
    }

    private static String prefixed(double value, String space) {
        int prefix = 0;
        double scaled = value;
        while (scaled >= 999.5 && prefix < PREFIXES.size() - 1) {
            scaled /= 1000;
            prefix++;
        }
        return decimal(scaled) + space + PREFIXES.get(prefix);
    }
}
