package io.flowtell.benchmarks;

import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** Searches for the highest rate that a contender holds. */
final class TopRate {
    /** Rings and a late source hide an overload for a while, but not the delay that it causes. */
    private static final long MAX_DELAY_MS = 25;

    private static final int PERCENTILE = 90;
    private static final double LEAST_RATE = 100;

    static final String DEFINITION = "the highest steady rate at which no packet is dropped and " + PERCENTILE
            + "% of the verdicts come within " + MAX_DELAY_MS + " ms of the fixed schedule";

    private final SchedulerRig rig;
    private final Contender contender;

    private TopRate(SchedulerRig rig, Contender contender) {
        this.rig = rig;
        this.contender = contender;
    }

    /** In flows a second. The guess only saves time. */
    static double of(SchedulerRig rig, Contender contender, double guess) throws IOException {
        PacedRun.warmUp(contender, rig.flows(), guess);
        return new TopRate(rig, contender).search(guess);
    }

    private double search(double guess) throws IOException {
        double held = 0;
        double failed = guess;
        while (holds(failed)) {
            held = failed;
            failed *= 2;
        }
        while (held == 0) {
            if (failed < LEAST_RATE) {
                throw new IOException(contender.name() + " holds no rate; is the machine busy?");
            } else if (holds(failed / 2)) {
                held = failed / 2;
            } else {
                failed /= 2;
            }
        }
        for (int halvings = rig.fullOrQuick(4, 2); halvings > 0; halvings--) {
            double middle = (held + failed) / 2;
            if (holds(middle)) {
                held = middle;
            } else {
                failed = middle;
            }
        }
        return held;
    }

    /** A second try keeps one hiccup of the host from lowering the result, which would make later runs too easy. */
    private boolean holds(double rate) throws IOException {
        for (int tries = rig.fullOrQuick(2, 1); tries > 0; tries--) {
            PacedRun run = PacedRun.of(contender, rig.flows(), Offer.steady(rate, rig.fullOrQuick(1.5, 0.5)));
            long delayMs =
                    TimeUnit.NANOSECONDS.toMillis(run.verdicts().latencyNs.getValueAtPercentile(PERCENTILE));
            System.err.println(contender.name() + " at " + ResultTable.whole(rate) + " flows/s: " + run.droppedPackets()
                    + " packets dropped, " + delayMs + " ms late");
            if (run.droppedPackets() == 0 && delayMs < MAX_DELAY_MS) {
                return true;
            }
        }
        return false;
    }
}
