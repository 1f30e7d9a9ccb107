package io.flowtell.benchmarks;

import static io.flowtell.benchmarks.MemoryWatch.mebibytes;
import static io.flowtell.benchmarks.ResultTable.whole;

import io.flowtell.benchmarks.MemoryWatch.Reading;
import io.flowtell.internal.capture.DropReason;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.encoder.FlowCounter;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.LivePipeline;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.Statistics;
import io.flowtell.internal.scheduler.Goal;
import io.flowtell.internal.scheduler.Profile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.LongAdder;

/** A million concurrent flows within a budget, and then a full table whose budget is halved under traffic. */
final class MemoryMeasurement {
    private static final long BUDGET_BYTES = 256 << 20;
    private static final long HALF_BYTES = BUDGET_BYTES / 2;

    /** What the process may hold beyond the budget. */
    private static final long ALLOWANCE_BYTES = 200_000_000;

    private static final int FLOWS = 1_000_000;
    private static final int WAITING = 100_000;
    private static final double RATE = 300_000;

    /** Brings the rate up gently, since a JVM that has just started would drop packets at the full rate. */
    private static final Offer.Leg LEAD_IN = new Offer.Leg(2, RATE / 30, RATE);

    /** The waiting flows take a third of a second to begin, so their deadline of 2 s outlasts the silence. */
    private static final Offer POPULATION = new Offer(
            List.of(LEAD_IN, Offer.Leg.ofFlows(FLOWS - Offer.of(LEAD_IN).flows(), RATE)),
            WAITING,
            Duration.ofSeconds(1));

    private static final int FLOWS_TO_FILL = Offer.flowsToFill(BUDGET_BYTES);

    private static final Offer FILLING = Offer.of(Offer.Leg.ofFlows(FLOWS_TO_FILL, RATE), new Offer.Leg(3, RATE, RATE));
    private static final List<Target> NONE = List.of(Target.exactly(0));
    private static final String MIB = " MiB";
    private static final String PLOT = "memory.svg";
    private static final int READINGS_PER_POINT = 5;

    private final ResultTable table = new ResultTable("Memory");
    private final LongAdder verdicts = new LongAdder();
    private final SchedulerRig rig;

    MemoryMeasurement(SchedulerRig rig) {
        this.rig = rig;
    }

    String markdown() throws IOException, InterruptedException, ExecutionException {
        List<Reading> readings = runPipeline();
        addReadings(readings);
        plot(readings);
        runCommandLine();
        table.note("Paced at up to " + whole(RATE) + " flows/s with a budget of " + whole(mebibytes(BUDGET_BYTES)) + MIB
                + ". The population is held for " + POPULATION.silence().toSeconds()
                + " s and ended; new flows then fill the"
                + " table, and the budget is halved while they keep coming (`" + PLOT + "`).");
        table.note(
                "Memory is read every " + MemoryWatch.INTERVAL.toMillis() + " ms. The process may hold the budget plus "
                        + ALLOWANCE_BYTES / 1_000_000 + " MB, and its figures include the benchmark's own data.");
        return table.markdown();
    }

    private List<Reading> runPipeline() throws IOException, InterruptedException, ExecutionException {
        Model model = rig.model();
        DiscardedRows rows = new DiscardedRows(model);
        try (LivePipeline pipeline = new Contender("default model", model, Profile.estimate(model), Goal.DEFAULT)
                .start(
                        PipelineSettings.liveDefaults().withMemoryBytes(BUDGET_BYTES),
                        () -> rows.newSink(_ -> verdicts.increment()))) {
            MemoryWatch watch = MemoryWatch.start(pipeline, () -> verdicts.sum() >= FLOWS + FLOWS_TO_FILL, HALF_BYTES);
            try {
                holdPopulation(pipeline);
                fillAndHalve(pipeline);
            } finally {
                watch.finish();
            }
            return watch.finish();
        }
    }

    private void holdPopulation(LivePipeline pipeline) throws IOException {
        System.err.println("Holding " + whole(FLOWS) + " flows");
        PopulationSource source = new PopulationSource();
        pipeline.run(source);
        Statistics statistics = pipeline.statistics();
        long flows = statistics.count(FlowCounter.FLOWS);
        table.addCount("Population: concurrent flows", flows, List.of(Target.exactly(FLOWS)));
        table.addCount("Population: still waiting", flows - source.verdictsAtEnd, List.of(Target.exactly(WAITING)));
        table.addCount("Population: evicted", statistics.count(FlowCounter.EVICTED), NONE);
        table.addCount("Population: decided early", statistics.count(FlowCounter.DECIDED_EARLY), NONE);
    }

    private void fillAndHalve(LivePipeline pipeline) throws IOException {
        System.err.println("Filling the table and halving the budget");
        pipeline.run(new FlowTraffic(rig.flows(), FILLING).paced());
        Statistics statistics = pipeline.statistics();
        table.addCount("Whole run: flows offered", FLOWS + FILLING.flows(), List.of());
        table.addCount("Whole run: verdicts", verdicts.sum(), List.of(Target.exactly(FLOWS + FILLING.flows())));
        table.addCount("Whole run: packets dropped", PacedPipeline.droppedPackets(statistics), List.of());
    }

    private void addReadings(List<Reading> readings) throws IOException {
        List<Reading> after = readings.stream().filter(Reading::afterLimit).toList();
        if (after.isEmpty()) {
            throw new IOException("too many flows were lost to fill the table; is the machine busy?");
        }
        addPeaks("Before halving", readings.subList(0, readings.size() - after.size()), BUDGET_BYTES);
        int settled = after.size() - 1;
        while (settled > 0 && after.get(settled - 1).offHeap() <= mebibytes(HALF_BYTES)) {
            settled--;
        }
        addPeaks("While shrinking", after.subList(0, settled + 1), BUDGET_BYTES);
        if (after.getLast().offHeap() <= mebibytes(HALF_BYTES)) {
            double seconds = after.get(settled).seconds() - after.getFirst().seconds();
            table.add("Time until off-heap stays within the half", seconds, " s", List.of());
        }
        addPeaks("After halving", after.subList(settled, after.size()), HALF_BYTES);
    }

    private void addPeaks(String when, List<Reading> readings, long budgetBytes) {
        table.add(
                when + ": peak off-heap",
                readings.stream().mapToDouble(Reading::offHeap).max().orElseThrow(),
                MIB,
                List.of(Target.atMost(mebibytes(budgetBytes), MIB)));
        addResident(when, readings.stream().mapToDouble(Reading::process).max().orElseThrow(), budgetBytes);
    }

    private void addResident(String when, double mebibytes, long budgetBytes) {
        Target allowed = Target.atMost(Math.floor(mebibytes(budgetBytes + ALLOWANCE_BYTES)), MIB);
        table.add(when + ": peak resident", mebibytes, MIB, List.of(allowed));
    }

    private void plot(List<Reading> readings) throws IOException {
        Plot plot = new Plot(
                "Memory: a million flows, a full table, half the budget", "seconds", "MiB", Plot.Axes.FROM_ZERO);
        for (int i = 0; i < readings.size(); i += READINGS_PER_POINT) {
            Reading reading = readings.get(i);
            plot.add("budget", reading.seconds(), mebibytes(reading.afterLimit() ? HALF_BYTES : BUDGET_BYTES));
            plot.add("off-heap", reading.seconds(), reading.offHeap());
            plot.add("process, resident", reading.seconds(), reading.process());
        }
        Plot.write(rig.plots().resolve(PLOT), plot);
    }

    private void runCommandLine() throws IOException, InterruptedException {
        Path capture = rig.workspace().file("population.pcap");
        try {
            new FlowTraffic(rig.flows(), POPULATION).writeTo(capture);
            Program classify = rig.workspace().classify(capture, "--memory", (BUDGET_BYTES >> 20) + "M");
            inspect("`classify`", classify);
            inspect("`classify --speed 1`", classify.with("--speed", 1));
        } finally {
            Files.deleteIfExists(capture);
        }
    }

    private void inspect(String work, Program classify) throws IOException, InterruptedException {
        System.err.println("Running " + work);
        CsvRun.Outcome outcome = new CsvRun(rig.workspace(), classify).inspect();
        table.addCount(work + " of the population: rows", outcome.rows(), List.of(Target.exactly(FLOWS)));
        table.addCount(
                work + ": evicted or decided early", outcome.count("evicted") + outcome.count("decided_early"), NONE);
        table.addCount(
                work + ": packets dropped",
                outcome.statistics()
                        .required("dropped")
                        .path(Statistics.nameOf(DropReason.RING_FULL))
                        .asLong(),
                List.of());
        addResident(work, mebibytes(outcome.peakResidentBytes()), BUDGET_BYTES);
    }

    /** Notes the verdicts so far when its silence is over, before its end decides the waiting flows. */
    private final class PopulationSource implements PacketSource {
        private final PacketSource traffic = new FlowTraffic(rig.flows(), POPULATION).paced();
        private long verdictsAtEnd;

        @Override
        public int poll(PacketHandler handler) throws IOException {
            int count = traffic.poll(handler);
            if (count == END) {
                verdictsAtEnd = verdicts.sum();
            }
            return count;
        }

        @Override
        public void close() throws IOException {
            traffic.close();
        }
    }
}
