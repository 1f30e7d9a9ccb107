package io.flowtell.benchmarks;

import static io.flowtell.benchmarks.ResultTable.whole;

import io.flowtell.internal.scheduler.Plan;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.stream.DoubleStream;

/** The AC-DC paper's figures 4, 6 and 7, computed on a {@link SimulatedHost} at rates where Flowtell's costs bind. */
final class MemoryFigures {
    private static final List<Double> RATES = List.of(500.0, 7e3, 1e5, 1e6, 1e7, 3e7, 1e8, 3e8, 1e9);
    private static final String RATE = "flows/s";
    private static final String BATCH = "batch size";

    /** Each contender's favourite plan takes about so many workers at the rate of figure 6. */
    private static final int BUSY_WORKERS = SimulatedHost.CORES * 3 / 4;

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
        Plot plot = new Plot("Figure 4: least memory that keeps up", RATE, "bytes", Plot.Axes.LOGARITHMIC);
        for (Contender contender : contenders) {
            SimulatedHost host = new SimulatedHost(contender);
            for (double rate : RATES) {
                host.leastBytes(rate).ifPresent(bytes -> plot.add(contender.name(), rate, (double) bytes));
            }
        }
        return publish(plot, "paper-least-memory.svg");
    }

    /** Figure 6. Costs differ a hundredfold, so each contender has the rate that keeps most of the cores busy. */
    String batchByMemory(List<Contender> contenders) throws IOException {
        Plot plot = new Plot("Figure 6: batch size against memory", "kB available", BATCH, Plot.Axes.FROM_ZERO);
        for (Contender contender : contenders) {
            SimulatedHost host = new SimulatedHost(contender);
            double rate = rounded(SimulatedHost.flowsPerSecond(host.favourite()) * BUSY_WORKERS);
            String name = contender.name() + " at " + ResultTable.format(rate / 1e6, "M flows/s");
            addBatchSizes(plot, name, series(100, 2_000, 1.25), kilobytes -> host.plan(rate, (long) (1e3 * kilobytes)));
        }
        return publish(plot, "paper-batch-by-memory.svg");
    }

    /** Figure 7, in memory that lets half of the cores run the largest of the favourite plans. */
    String batchByRate(List<Contender> contenders) throws IOException {
        long workerBytes = contenders.stream()
                .mapToLong(contender -> new SimulatedHost(contender).favourite().workerBytes())
                .max()
                .orElseThrow();
        double bytes = rounded((double) workerBytes * SimulatedHost.CORES / 2);
        Plot plot = new Plot(
                "Figure 7: batch size against rate, in " + whole(bytes) + " bytes", RATE, BATCH, Plot.Axes.LOGARITHMIC);
        for (Contender contender : contenders) {
            SimulatedHost host = new SimulatedHost(contender);
            addBatchSizes(plot, contender.name(), series(5e5, 1e9, 1.5), rate -> host.plan(rate, (long) bytes));
        }
        return publish(plot, "paper-batch-by-rate.svg");
    }

    private static void addBatchSizes(Plot plot, String name, DoubleStream xs, DoubleFunction<Optional<Plan>> planAt) {
        xs.forEach(x -> planAt.apply(x)
                .ifPresent(plan -> plot.add(name, x, plan.combination().batchSize())));
    }

    private static DoubleStream series(double first, double bound, double factor) {
        return DoubleStream.iterate(first, x -> x <= bound, x -> x * factor).map(MemoryFigures::rounded);
    }

    private String publish(Plot plot, String fileName) throws IOException {
        MarkdownTable table = plot.publish(plots.resolve(fileName));
        table.note(METHOD);
        return table.markdown();
    }

    /** To two significant digits. */
    private static double rounded(double value) {
        return BigDecimal.valueOf(value).round(new MathContext(2)).doubleValue();
    }
}
