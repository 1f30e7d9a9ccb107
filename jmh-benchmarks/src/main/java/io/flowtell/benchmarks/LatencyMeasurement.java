package io.flowtell.benchmarks;

import static io.flowtell.benchmarks.ResultTable.format;
import static io.flowtell.benchmarks.ResultTable.whole;

import io.flowtell.internal.pipeline.PipelineSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * The time from a flow's last needed packet to its verdict. It counts from when the packet was due on a fixed schedule, so
 * a stall, even of the source, is charged to every flow that it holds up.
 */
final class LatencyMeasurement {
    private static final double FIRST_GUESS = 500_000;
    private static final double LOW_RATE = 1_000;
    private static final List<Target> P99_TARGET = List.of(Target.atMost(1, " ms"));
    private static final List<Double> PERCENTILES = List.of(50.0, 99.0, 99.9, 100.0);

    private final ResultTable summary = new ResultTable("Latency");
    private final MarkdownTable runs = new MarkdownTable(
            "Latency, run by run",
            List.of("Work", "p50", "p99", "p99.9", "Max", "Packets dropped", "Switches", "Last plan"),
            column -> column > 0 && column < 7);
    private final SchedulerRig rig;

    LatencyMeasurement(SchedulerRig rig) {
        this.rig = rig;
    }

    String markdown() throws IOException, InterruptedException {
        Contender contender = Contender.profiled("default model", rig.model());
        double topRate = TopRate.of(rig, contender, FIRST_GUESS);
        summary.add("Top rate", topRate / 1e6, "M flows/s", List.of());
        double half = topRate / 2;
        Offer.Leg filling = Offer.Leg.ofFlows(Offer.flowsToFill(PipelineSettings.DEFAULT_MEMORY_BYTES), half);
        double seconds = rig.fullOrQuick(4.0, 1.0);
        List<PacedRun> busy =
                repeat(contender, Offer.of(Offer.Leg.leadIn(half), filling, new Offer.Leg(seconds, half, half)));
        report("Half the top rate, table filling", busy, 1, P99_TARGET);
        report("Half the top rate, table full", busy, 2, P99_TARGET);
        report(whole(LOW_RATE) + " flows/s", repeat(contender, Offer.steady(LOW_RATE, seconds)), 1, List.of());
        summary.note(
                "From when a flow's last needed packet was due to its formatted CSV row, over all flows of all runs"
                        + " after each run's first " + Offer.LEAD_IN_SECONDS
                        + " s. The AC-DC paper has 235 ms on average.");
        summary.note("Flows have " + RecordedFlows.PACKETS_PER_FLOW
                + " packets, and none waits for the deadline. The top rate is " + TopRate.definition(contender.goal())
                + ".");
        runs.note("Each run has a fresh pipeline. Drops, switches and the plan are those of the whole run.");
        return summary.markdown() + runs.markdown();
    }

    private List<PacedRun> repeat(Contender contender, Offer offer) throws IOException {
        List<PacedRun> done = new ArrayList<>();
        while (done.size() < rig.fullOrQuick(3, 1)) {
            System.err.println("Latency over " + whole(offer.flows()) + " flows");
            done.add(PacedPipeline.runFresh(contender, rig.flows(), offer));
        }
        return done;
    }

    private void report(String work, List<PacedRun> done, int leg, List<Target> p99Targets) {
        Histogram all = new Histogram(3);
        for (PacedRun run : done) {
            Histogram latencyNs = run.verdicts().latencyNs(leg);
            all.add(latencyNs);
            List<String> cells = new ArrayList<>(List.of(work));
            PERCENTILES.forEach(percentile -> cells.add(format(millisAt(latencyNs, percentile), " ms")));
            cells.add(whole((double) run.droppedPackets()));
            cells.add(whole((double) run.switches()));
            cells.add(run.lastPlan().describe());
            runs.add(cells);
        }
        summary.add(work + ", p50", millisAt(all, 50), " ms", List.of());
        summary.add(work + ", p99", millisAt(all, 99), " ms", p99Targets);
        summary.add(work + ", p99.9", millisAt(all, 99.9), " ms", List.of());
        summary.add(work + ", max", millisAt(all, 100), " ms", List.of());
    }

    private static double millisAt(Histogram latencyNs, double percentile) {
        return (double) latencyNs.getValueAtPercentile(percentile) / 1e6;
    }
}
