package io.flowtell.benchmarks;

import io.flowtell.capture.DropReason;
import io.flowtell.pipeline.LivePipeline;
import io.flowtell.pipeline.PipelineSettings;
import io.flowtell.pipeline.Statistics;
import io.flowtell.scheduler.Plan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** What a fresh live pipeline, with the default settings and CSV rows, made of an offer. */
record PacedRun(Offer offer, VerdictTally verdicts, Statistics statistics, Plan lastPlan) {
    static PacedRun of(Contender contender, RecordedFlows flows, Offer offer) throws IOException {
        FlowTraffic traffic = new FlowTraffic(flows, offer);
        DiscardedRows rows = new DiscardedRows(contender.model());
        VerdictTally total = new VerdictTally(contender.model(), offer, traffic);
        List<VerdictTally> workers = new ArrayList<>();
        try (LivePipeline pipeline = contender.start(PipelineSettings.liveDefaults(), () -> {
            workers.add(new VerdictTally(contender.model(), offer, traffic));
            return rows.newSink(workers.getLast());
        })) {
            pipeline.run(traffic.paced());
            workers.forEach(total::add);
            return new PacedRun(offer, total, pipeline.statistics(), pipeline.plan());
        }
    }

    /** Has the JIT compiler see a contender under load, before anything is measured. */
    static void warmUp(Contender contender, RecordedFlows flows, double rate) throws IOException {
        of(contender, flows, Offer.steady(rate, 1));
    }

    long droppedPackets() {
        return droppedPackets(statistics);
    }

    static long droppedPackets(Statistics statistics) {
        return statistics.dropped().getOrDefault(DropReason.RING_FULL, 0L);
    }

    /** For a {@link Offer#steady} offer. The time includes any by which the source or the workers fell behind. */
    double labelledPerSecond() {
        return (double) verdicts.labelledAfterLeadIn()
                / (offer.seconds() - Offer.LEAD_IN_SECONDS + verdicts.overrunSeconds());
    }
}
