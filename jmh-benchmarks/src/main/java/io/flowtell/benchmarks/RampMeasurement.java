package io.flowtell.benchmarks;

import static io.flowtell.benchmarks.ResultTable.format;
import static io.flowtell.benchmarks.ResultTable.whole;

import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.scheduler.Goal;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;

/** A rate that climbs to twice what the best member of a {@link HeavyPool} sustains, and falls again. */
final class RampMeasurement {
    private static final double PEAK_FACTOR = 2;
    private static final double BASE_FACTOR = 0.2;

    /** A batch of the best member takes some 5 ms, so the default latency would rule it out at almost any rate. */
    private static final Goal GOAL = new Goal(Goal.Objective.F1, 0, Duration.ofMillis(100));

    private static final String PLOT = "ramp.svg";

    private final ResultTable table = new ResultTable("Rate ramp");
    private final Plot rates = new Plot("Offered rate", "seconds", "1,000 flows/s", Plot.Axes.FROM_ZERO);
    private final Plot scores = new Plot("F1 of the member in use", "seconds", "F1", Plot.Axes.ZOOMED);
    private final Plot shares = new Plot("Flows labelled", "seconds", "%", Plot.Axes.FROM_ZERO);
    private final SchedulerRig rig;

    RampMeasurement(SchedulerRig rig) {
        this.rig = rig;
    }

    String markdown() throws IOException, InterruptedException {
        Contender pool =
                Contender.profiled("heavy pool", HeavyPool.of(rig.model())).pursuing("scheduler", GOAL);
        Classifier best = pool.model().best();
        Contender fixed = pool.only("fixed best member", best.name());
        double sustained = TopRate.of(rig, fixed, 1e9 / leastNsPerFlow(pool, best));
        table.add("The best member sustains", sustained / 1e3, "k flows/s", List.of());

        Offer ramp = ramp(BASE_FACTOR * sustained, PEAK_FACTOR * sustained);
        table.addCount("Flows offered", ramp.flows(), List.of());
        run(fixed, ramp, List.of(), List.of(Target.atLeast(1, "")));
        PacedRun scheduled = run(pool, ramp, List.of(Target.atLeast(99.9, "%")), List.of());
        table.addCount(
                "scheduler: places below the best member at the end",
                scheduled.lastPlan().combination().classifier(),
                List.of(Target.exactly(0)));

        addSeries(rates, "offered", scheduled, interval -> ramp.rateAt(middleOf(interval)) / 1e3);
        addSeries(rates, "best member sustains", scheduled, _ -> sustained / 1e3);
        Plot.write(rig.plots().resolve(PLOT), rates, scores, shares);
        table.note("Paced runs of " + whole(ramp.seconds()) + " s, from " + BASE_FACTOR + " to " + whole(PEAK_FACTOR)
                + " times the sustained rate and back (`" + PLOT + "`). That rate is " + TopRate.definition(GOAL)
                + ". Both runs have `--max-latency " + GOAL.maxLatency().toMillis() + "ms`.");
        table.note("A lossless replay labels every one of these flows. The default pool's trees are repeated, to these"
                + " measured costs a flow: "
                + pool.model().classifiers().stream()
                        .map(member -> "`" + member.name() + "` " + format(leastNsPerFlow(pool, member) / 1e3, " µs")
                                + " (F1 " + format(member.f1(), ")"))
                        .collect(Collectors.joining(", ", "", ".")));
        return table.markdown();
    }

    /** The calm at the end is for the scheduler, which waits some seconds before each step up. */
    private Offer ramp(double base, double peak) {
        double slopeSeconds = rig.fullOrQuick(8.0, 2.0);
        return Offer.of(
                new Offer.Leg(slopeSeconds / 4, base, base),
                new Offer.Leg(slopeSeconds, base, peak),
                new Offer.Leg(slopeSeconds / 4, peak, peak),
                new Offer.Leg(slopeSeconds, peak, base),
                new Offer.Leg(rig.fullOrQuick(10.0, 5.0), base, base));
    }

    private PacedRun run(Contender contender, Offer ramp, List<Target> share, List<Target> drops) throws IOException {
        String name = contender.name();
        System.err.println("Ramp: " + name);
        PacedRun run = PacedPipeline.runFresh(contender, rig.flows(), ramp);
        VerdictTally verdicts = run.verdicts();
        table.addShare(name + ": flows labelled", verdicts.labelled(), ramp.flows(), share);
        table.addCount(name + ": packets dropped", run.droppedPackets(), drops);
        table.addCount(name + ": switches of member, batch size or workers", run.switches(), List.of());
        addSeries(scores, name, run, verdicts::meanF1);
        addSeries(shares, name, run, interval -> {
            double offered = ramp.rateAt(middleOf(interval)) * VerdictTally.INTERVAL_SECONDS;
            return 100 * (double) verdicts.labelled(interval) / offered;
        });
        return run;
    }

    private static void addSeries(Plot plot, String name, PacedRun run, IntToDoubleFunction valueOfInterval) {
        for (int interval = 0; interval < run.verdicts().intervals(); interval++) {
            plot.add(name, middleOf(interval), valueOfInterval.applyAsDouble(interval));
        }
    }

    private static double middleOf(int interval) {
        return (interval + 0.5) * VerdictTally.INTERVAL_SECONDS;
    }

    private static double leastNsPerFlow(Contender pool, Classifier member) {
        return pool.profile().combinations().stream()
                .filter(combination -> combination.name().equals(member.name()))
                .mapToDouble(combination -> combination.decisionNs() / combination.batchSize())
                .min()
                .orElseThrow();
    }
}
