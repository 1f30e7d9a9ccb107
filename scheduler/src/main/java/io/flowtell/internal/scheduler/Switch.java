package io.flowtell.internal.scheduler;

import java.util.Locale;

/** A change of plan, with the conditions that led to it. */
public record Switch(Plan from, Plan to, Reason reason, Conditions conditions) {
    /** What was wrong with the old plan. */
    public enum Reason {
        MEMORY,
        LOAD,
        LATENCY,
        /** Nothing, but a better one has been possible for a while. */
        EASED
    }

    /** One line for a log. */
    public String describe() {
        String why = switch (reason) {
            case MEMORY ->
                format("the workers took %,d bytes and now have %,d", from.bytes(), conditions.memoryBytes());
            case LOAD -> load("needed", from);
            case LATENCY -> format("a verdict could take %.2f ms", conditions.latencyNs(from.combination()) / 1e6);
            case EASED -> load("need", to);
        };
        double f1 = to.combination().f1();
        return format("switched to %s%s: %s", to.describe(), Double.isNaN(f1) ? "" : format(" (F1 %.3f)", f1), why);
    }

    private String load(String verb, Plan plan) {
        return format(
                "%,.0f flows/s%s %s %.0f%% of the workers' time",
                conditions.flowsPerSecond(),
                conditions.lagging() ? ", counting the backlog," : " and their packets",
                verb,
                100 * conditions.strain(plan.combination(), plan.workers()));
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation is no dependency of ours
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
