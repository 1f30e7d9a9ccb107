package io.flowtell.benchmarks;

import io.flowtell.internal.capture.DropReason;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.LivePipeline;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.Statistics;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * A live pipeline with the default settings and CSV rows, to which offers are played. Each run begins with an empty flow
 * table, but on the pages that earlier runs have touched and with the scheduler as they left it.
 */
final class PacedPipeline implements AutoCloseable {
    /** One for each worker, replaced between runs; a run's first packets show that to the workers. */
    private final List<VerdictTally> tallies = new ArrayList<>();

    private final Model model;
    private final RecordedFlows flows;
    private final LivePipeline pipeline;
    private int workers;

    PacedPipeline(Contender contender, RecordedFlows flows) {
        model = contender.model();
        this.flows = flows;
        DiscardedRows rows = new DiscardedRows(model);
        pipeline = contender.start(PipelineSettings.liveDefaults(), () -> {
            int worker = workers++;
            return rows.newSink(flow -> tallies.get(worker).accept(flow));
        });
    }

    static PacedRun runFresh(Contender contender, RecordedFlows flows, Offer offer) throws IOException {
        try (PacedPipeline fresh = new PacedPipeline(contender, flows)) {
            return fresh.run(offer);
        }
    }

    /** Has the JIT compiler see it under load, before anything is measured. */
    void warmUp(double rate) throws IOException {
        run(Offer.steady(rate, 1));
    }

    PacedRun run(Offer offer) throws IOException {
        FlowTraffic traffic = new FlowTraffic(flows, offer);
        VerdictTally total = new VerdictTally(model, offer, traffic);
        tallies.clear();
        while (tallies.size() < workers) {
            tallies.add(new VerdictTally(model, offer, traffic));
        }
        Statistics before = pipeline.statistics();
        pipeline.run(traffic.paced());
        Statistics after = pipeline.statistics();
        tallies.forEach(total::add);
        return new PacedRun(
                offer,
                total,
                droppedPackets(after) - droppedPackets(before),
                after.switches() - before.switches(),
                pipeline.plan());
    }

    static long droppedPackets(Statistics statistics) {
        return statistics.dropped().getOrDefault(DropReason.RING_FULL, 0L);
    }

    @Override
    public void close() {
        pipeline.close();
    }
}
