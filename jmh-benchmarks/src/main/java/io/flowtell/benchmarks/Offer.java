package io.flowtell.benchmarks;

import java.time.Duration;
import java.util.List;

/**
 * How many flows begin, and when.
 *
 * @param stalledFlows so many of the last flows send their first packet alone, and so stay waiting
 * @param silence after the flows; unless it is zero, it ends with a repeat of the last flow's first packet
 */
record Offer(List<Leg> legs, int stalledFlows, Duration silence) {
    /** The time that a {@link #steady} offer takes to reach its rate. */
    static final double LEAD_IN_SECONDS = 0.5;

    /** A stretch over which the flows a second change evenly. */
    record Leg(double seconds, double fromRate, double toRate) {
        static Leg ofFlows(int flows, double rate) {
            return new Leg(flows / rate, rate, rate);
        }

        static Leg leadIn(double rate) {
            return new Leg(LEAD_IN_SECONDS, rate / 4, rate);
        }
    }

    /** More than a pipeline with this budget holds: a flow takes 128 bytes, and a quarter is set aside for waiting ones. */
    static int flowsToFill(long budgetBytes) {
        return Math.toIntExact(budgetBytes * 3 / 4 / 128);
    }

    static Offer of(Leg... legs) {
        return new Offer(List.of(legs), 0, Duration.ZERO);
    }

    /** @param seconds after the lead-in */
    static Offer steady(double rate, double seconds) {
        return of(Leg.leadIn(rate), new Leg(seconds, rate, rate));
    }

    double seconds() {
        return legs.stream().mapToDouble(Leg::seconds).sum();
    }

    int flows() {
        return Math.toIntExact(Math.round(legs.stream()
                .mapToDouble(leg -> leg.seconds * (leg.fromRate + leg.toRate) / 2)
                .sum()));
    }

    /** The place of the leg that runs then, or of the last. */
    int legAt(double seconds) {
        int leg = 0;
        for (double end = legs.getFirst().seconds; end <= seconds && leg < legs.size() - 1; ) {
            end += legs.get(++leg).seconds;
        }
        return leg;
    }

    /** The last rate holds for ever. */
    double rateAt(double seconds) {
        double left = seconds;
        for (int i = 0; i < legs.size(); i++) {
            Leg leg = legs.get(i);
            if (left < leg.seconds) {
                return leg.fromRate + (leg.toRate - leg.fromRate) * left / leg.seconds;
            }
            left -= leg.seconds;
        }
        return legs.getLast().toRate;
    }
}
