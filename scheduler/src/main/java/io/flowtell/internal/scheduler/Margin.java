package io.flowtell.internal.scheduler;

/**
 * How close to its limits a plan may be.
 *
 * @param utilisation the share of the workers' time, and of the allowed latency, that it may take
 * @param tolerance when no plan stays within that: how many times the strain of the lightest plan it may have. Giving up
 *     accuracy helps little where packets, not flows, are the load
 */
public record Margin(double utilisation, double tolerance) {
    /** The equations of the AC-DC paper as they stand. */
    public static final Margin NONE = new Margin(1, 1);

    /** For a plan to be taken up. The gap to {@link #TO_KEEP} is what keeps the scheduler from flapping. */
    public static final Margin TO_CHOOSE = new Margin(0.7, 1.1);

    static final Margin TO_KEEP = new Margin(0.9, 1.25);

    /** Never more than keeps up, if some plan does. */
    double allowedStrain(double leastStrain) {
        double allowed = Math.max(utilisation, leastStrain * tolerance);
        return leastStrain <= 1 ? Math.min(allowed, 1) : allowed;
    }
}
