package io.flowtell.benchmarks;

import static io.flowtell.benchmarks.ResultTable.whole;

import io.flowtell.scheduler.Combination;
import io.flowtell.scheduler.Plan;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;

/** The AC-DC paper's figures 4, 6 and 7, computed on a {@link SimulatedHost} at rates where Flowtell's costs bind. */
final class MemoryFigures {
    private static final List<Double> RATES = List.of(500.0, 7e3, 1e5, 1e6, 1e7, 3e7, 1e8, 3e8, 1e9);
    private static final String RATE = "flows/s";
    private static final String BATCH = "batch size";
    private static final int STEPS = 10;
    private static final String METHOD =
            "Computed, not run: the scheduler's policy without margins, on costs measured here and "
                    + SimulatedHost.CORES
                    + " simulated cores that only classify. Memory is the workers' scorers and batches,"
                    + " without the JVM, the model and the flow table. A blank is where no plan keeps up.";

    private final Path plots;

    MemoryFigures(Path plots) {
        this.plots = plots;
    }

    String leastMemory(List<Contender> contenders) throws IOException {
        Plot plot = Plot.logarithmic("Figure 4: least memory that keeps up", RATE, "bytes");
        for (Contender contender : contenders) {
            SimulatedHost host = new SimulatedHost(contender);
            for (double rate : RATES) {
                host.leastBytes(rate).ifPresent(bytes -> plot.add(contender.name(), rate, (double) bytes));
            }
        }
        return publish(plot, "paper-least-memory.svg");
    }

    /** Both figures turn on the rate at which the demanding pool's favourite plan takes about half of the cores. */
    String batchSizes(Contender pool, Contender demanding) throws IOException {
        SimulatedHost host = new SimulatedHost(demanding);
        Combination favourite = host.plan(0).orElseThrow().combination();
        double rate = rounded(SimulatedHost.flowsPerSecond(favourite) * SimulatedHost.CORES / 2);
        double ampleBytes = (double) host.plan(rate).orElseThrow().bytes();
        double leastBytes = (double) new SimulatedHost(pool).leastBytes(rate).orElseThrow();
        long scarceBytes = (long) rounded(ampleBytes / 2);

        Plot byMemory =
                Plot.logarithmic("Figure 6: batch size at " + whole(rate) + " " + RATE, "bytes available", BATCH);
        Plot byRate =
                Plot.logarithmic("Figure 7: batch size in " + whole((double) scarceBytes) + " bytes", RATE, BATCH);
        for (Contender contender : List.of(pool, demanding)) {
            SimulatedHost simulated = new SimulatedHost(contender);
            addBatchSizes(
                    byMemory, contender, leastBytes, 1.5 * ampleBytes, bytes -> simulated.plan(rate, (long) bytes));
            addBatchSizes(byRate, contender, rate / 8, rate * 8, offered -> simulated.plan(offered, scarceBytes));
        }
        return publish(byMemory, "paper-batch-by-memory.svg") + publish(byRate, "paper-batch-by-rate.svg");
    }

    private static void addBatchSizes(
            Plot plot, Contender contender, double from, double to, DoubleFunction<Optional<Plan>> planAt) {
        for (int step = 0; step <= STEPS; step++) {
            double x = rounded(from * Math.pow(to / from, (double) step / STEPS));
            planAt.apply(x)
                    .ifPresent(plan ->
                            plot.add(contender.name(), x, plan.combination().batchSize()));
        }
    }

    private String publish(Plot plot, String fileName) throws IOException {
        MarkdownTable table = plot.publish(plots.resolve(fileName));
        table.note(METHOD);
        return table.markdown();
    }

    /** Up, to two significant digits. */
    private static double rounded(double value) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(2, RoundingMode.UP))
                .doubleValue();
    }
}
