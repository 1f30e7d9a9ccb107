package io.flowtell.benchmarks;

import static io.flowtell.benchmarks.ResultTable.format;
import static io.flowtell.benchmarks.ResultTable.whole;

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
    private static final List<Double> PERCENTILES = List.of(50.0, 99.0, 99.9, 100.0);

    private final ResultTable summary = new ResultTable("Latency");
    private final MarkdownTable runs = new MarkdownTable(
            "Latency, run by run",
            List.of("Flows/s", "p50", "p99", "p99.9", "Max", "Packets dropped", "Switches", "Last plan"),
            column -> column < 7);
    private final SchedulerRig rig;

    LatencyMeasurement(SchedulerRig rig) {
        this.rig = rig;
    }

    String markdown() throws IOException, InterruptedException {
        Contender contender = Contender.profiled("default model", rig.model());
        double topRate = TopRate.of(rig, contender, FIRST_GUESS);
        summary.add("Top rate", topRate / 1e6, "M flows/s", List.of());
        measure("Half the top rate", contender, topRate / 2, rig.fullOrQuick(5, 2), List.of(Target.atMost(1, " ms")));
        measure(whole(LOW_RATE) + " flows/s", contender, LOW_RATE, rig.fullOrQuick(3, 1), List.of());
        summary.note(
                "From when a flow's last needed packet was due to its formatted CSV row, over all flows of all runs"
                        + " after each run's first " + Offer.LEAD_IN_SECONDS
                        + " s. The AC-DC paper has 235 ms on average.");
        summary.note("Flows have " + RecordedFlows.PACKETS_PER_FLOW
                + " packets, and none waits for the deadline. The top rate is " + TopRate.DEFINITION + ".");
        return summary.markdown() + runs.markdown();
    }

    private void measure(String work, Contender contender, double rate, int count, List<Target> p99Targets)
            throws IOException {
        Histogram all = new Histogram(3);
        for (int i = 1; i <= count; i++) {
            System.err.println(work + ": run " + i + " of " + count);
            PacedRun run = PacedRun.of(contender, rig.flows(), Offer.steady(rate, rig.fullOrQuick(4.0, 1.0)));
            Histogram latencyNs = run.verdicts().latencyNs;
            all.add(latencyNs);
            List<String> cells = new ArrayList<>(List.of(whole(rate)));
            PERCENTILES.forEach(percentile -> cells.add(format(millisAt(latencyNs, percentile), " ms")));
            cells.add(whole((double) run.droppedPackets()));
            cells.add(whole((double) run.statistics().switches()));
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
