package io.flowtell.benchmarks;

import io.flowtell.internal.scheduler.Plan;

/** What a {@link PacedPipeline} made of an offer. */
record PacedRun(Offer offer, VerdictTally verdicts, long droppedPackets, long switches, Plan lastPlan) {
    /** For a {@link Offer#steady} offer. The time includes any by which the source or the workers fell behind. */
    double labelledPerSecond() {
        return (double) verdicts.labelledAfterLeadIn()
                / (offer.seconds() - Offer.LEAD_IN_SECONDS + verdicts.overrunSeconds());
    }
}
