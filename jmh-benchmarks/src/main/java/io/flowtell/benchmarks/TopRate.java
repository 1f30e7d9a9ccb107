package io.flowtell.benchmarks;

import io.flowtell.internal.scheduler.Goal;
import java.io.IOException;
import java.util.concurrent.TimeUnit;

/** Searches for the highest rate that a contender holds. */
final class TopRate {
    private static final long LEAST_TOLERATED_MS = 25;
    private static final int PERCENTILE = 90;
    private static final double LEAST_RATE = 100;

    private final SchedulerRig rig;
    private final Contender contender;
    private final PacedPipeline pipeline;

    private TopRate(SchedulerRig rig, Contender contender, PacedPipeline pipeline) {
        this.rig = rig;
        this.contender = contender;
        this.pipeline = pipeline;
    }

    /** In flows a second. The guess only saves time. */
    static double of(SchedulerRig rig, Contender contender, double guess) throws IOException {
        try (PacedPipeline pipeline = new PacedPipeline(contender, rig.flows())) {
            pipeline.warmUp(guess);
            return new TopRate(rig, contender, pipeline).search(guess);
        }
    }

    static String definition(Goal goal) {
        return "the highest steady rate at which no packet is dropped and " + PERCENTILE
                + "% of the verdicts come within " + toleratedMs(goal) + " ms of the fixed schedule";
    }

    /** Rings and a late source hide an overload for a while, but not the delay that it causes. */
    private static long toleratedMs(Goal goal) {
        return Math.max(LEAST_TOLERATED_MS, goal.maxLatency().toMillis());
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

    /**
     * The first try may pay for the table's new pages or meet a hiccup of the host. That would lower the result, and make the
     * runs that build on it too easy.
     */
    private boolean holds(double rate) throws IOException {
        for (int tries = rig.fullOrQuick(2, 1); tries > 0; tries--) {
            PacedRun run = pipeline.run(Offer.steady(rate, rig.fullOrQuick(1.5, 0.5)));
            long delayMs =
                    TimeUnit.NANOSECONDS.toMillis(run.verdicts().latencyNs(1).getValueAtPercentile(PERCENTILE));
            System.err.println(contender.name() + " at " + ResultTable.whole(rate) + " flows/s: " + run.droppedPackets()
                    + " packets dropped, " + delayMs + " ms late");
            if (run.droppedPackets() == 0 && delayMs < toleratedMs(contender.goal())) {
                return true;
            }
        }
        return false;
    }
}
