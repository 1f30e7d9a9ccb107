package io.flowtell.benchmarks;

import java.util.Arrays;
import java.util.List;

/** How Flowtell's time is set against a peer's. */
record Comparison(String peer, Ratio ratio, List<Target> targets) {
    enum Ratio {
        TIME("× its time"),
        SPEED("× its speed");

        final String unit;

        Ratio(String unit) {
            this.unit = unit;
        }

        double of(double time, double peerTime) {
            return this == TIME ? time / peerTime : peerTime / time;
        }
    }

    /** With a target for each of these multiples of the peer's time. */
    static Comparison timeAtMost(String peer, double... multiples) {
        return new Comparison(
                peer,
                Ratio.TIME,
                Arrays.stream(multiples)
                        .mapToObj(most -> Target.atMost(most, "×"))
                        .toList());
    }

    /** With a target for each of these multiples of the peer's speed. */
    static Comparison speedAtLeast(String peer, double... multiples) {
        return new Comparison(
                peer,
                Ratio.SPEED,
                Arrays.stream(multiples)
                        .mapToObj(least -> Target.atLeast(least, "×"))
                        .toList());
    }
}
