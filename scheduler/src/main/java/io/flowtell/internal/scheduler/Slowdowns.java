package io.flowtell.internal.scheduler;

import java.util.function.IntToDoubleFunction;

/**
 * Learns how many times its profiled time each classifier takes. Only the one in use can be watched. What it shows while it
 * is busy is taken to hold for those that have never been; what is known of the others fades towards that, since its cause
 * (the JIT compiler, a neighbour) may have passed. All are kept as logarithms.
 */
final class Slowdowns {
    /** This much scoring replaces most of what was known. So a few cold batches on a quiet link say little. */
    private static final double EVIDENCE_NS = 30e6;

    private static final double FADING_NS = 10e9;

    /** With less of a core than this, a classifier runs on cold caches and says little about the host. */
    private static final double BUSY_LOAD = 0.3;

    private final double[] slowdowns;
    private final boolean[] seenBusy;

    Slowdowns(int classifiers) {
        slowdowns = new double[classifiers];
        seenBusy = new boolean[classifiers];
    }

    /** Takes what some batches took, as a multiple of their profiled time, and how much scoring that stands for. */
    void observe(int classifier, double slowdown, double scoringNs) {
        double surprise = Math.clamp(Math.log(slowdown) - slowdowns[classifier], -1, 1);
        slowdowns[classifier] += surprise * -Math.expm1(-scoringNs / EVIDENCE_NS);
    }

    /** Lets time pass, in which scoring with this classifier has kept so many workers busy. */
    void pass(double elapsedNs, int classifier, double scoringLoad) {
        seenBusy[classifier] |= scoringLoad >= BUSY_LOAD;
        double shared = slowdowns[classifier] * Math.min(1, scoringLoad / BUSY_LOAD);
        double faded = -Math.expm1(-elapsedNs / FADING_NS);
        for (int i = 0; i < slowdowns.length; i++) {
            if (seenBusy[i] || i == classifier) {
                slowdowns[i] -= faded * Math.max(0, slowdowns[i] - shared);
            } else {
                slowdowns[i] = shared;
            }
        }
    }

    IntToDoubleFunction snapshot() {
        double[] factors = new double[slowdowns.length];
        for (int i = 0; i < factors.length; i++) {
            factors[i] = Math.exp(slowdowns[i]);
        }
        return classifier -> factors[classifier];
    }
}
