package io.flowtell.benchmarks;

import static io.flowtell.benchmarks.ResultTable.format;
import static io.flowtell.benchmarks.ResultTable.whole;

import io.flowtell.internal.inference.ModelFile;
import io.flowtell.internal.scheduler.Combination;
import io.flowtell.internal.scheduler.Goal;
import io.flowtell.internal.training.Evaluation;
import io.flowtell.internal.training.LabelledCaptures;
import io.flowtell.internal.training.Progress;
import java.io.IOException;
import java.util.List;

/** The evaluation of the AC-DC paper, redone with Flowtell's classifiers and costs. */
final class PaperMeasurement {
    private static final double PAPER_TOP_RATE = 15_000;
    private static final List<Double> PAPER_RATES = List.of(100.0, 1_000.0, PAPER_TOP_RATE);
    private static final double FIRST_HIGH_RATE = 125_000;

    /** A contender that labels less than this share of the rate is tried at no higher one. */
    private static final double SATURATED_SHARE = 0.9;

    private static final Goal RATIO = ratioGoal(0);

    private final SchedulerRig rig;

    PaperMeasurement(SchedulerRig rig) {
        this.rig = rig;
    }

    String markdown() throws IOException, InterruptedException {
        Contender gmm = trained("GMM", "gmm", "--method", "gmm", "--features", "size");
        Contender pool = trained("pool", "acdc", "--features", "acdc");
        double leastF1 = leastF1(pool);
        Contender demanding = pool.pursuing("pool, F1 ≥ " + leastF1, ratioGoal(leastF1));
        Contender allFields = pool.only("all fields", "acdc");
        List<Contender> contenders =
                List.of(gmm, pool, demanding, allFields, Contender.profiled("default pool", rig.model()));
        MemoryFigures figures = new MemoryFigures(rig.plots());
        return throughput(contenders)
                + decisions(contenders)
                + figures.leastMemory(contenders)
                + figures.batchByMemory(List.of(pool, demanding, allFields))
                + figures.batchByRate(List.of(pool, demanding, allFields));
    }

    private Contender trained(String name, String fileName, Object... options)
            throws IOException, InterruptedException {
        return Contender.profiled(
                        name,
                        RecordedFlows.decidingByLastPacket(
                                ModelFile.read(rig.workspace().train(fileName, options))))
                .pursuing(name, RATIO);
    }

    /** Halfway from what the pool chooses freely to its best, so that it binds as the paper's 0.85 does on its data. */
    private static double leastF1(Contender pool) {
        double halfway = (choice(pool).f1() + pool.model().best().f1()) / 2;
        return Math.floor(100 * halfway) / 100;
    }

    private String throughput(List<Contender> contenders) throws IOException {
        Plot plot = new Plot("Figure 3: throughput", "offered flows/s", "labelled flows/s", Plot.Axes.LOGARITHMIC);
        for (Contender contender : contenders) {
            System.err.println("Throughput of " + contender.name());
            try (PacedPipeline pipeline = new PacedPipeline(contender, rig.flows())) {
                for (double rate : rig.fullOrQuick(PAPER_RATES, List.of(PAPER_TOP_RATE))) {
                    plot.add(contender.name(), rate, labelledPerSecond(pipeline, rate));
                }
                boolean keepsUp = true;
                for (double rate = FIRST_HIGH_RATE; keepsUp; rate *= rig.fullOrQuick(2, 4)) {
                    double labelled = labelledPerSecond(pipeline, rate);
                    plot.add(contender.name(), rate, labelled);
                    keepsUp = labelled >= SATURATED_SHARE * rate;
                }
            }
        }
        MarkdownTable table = plot.publish(rig.plots().resolve("paper-throughput.svg"));
        table.note("Run on this host: paced packets through the whole pipeline to CSV rows, at the paper's rates and on"
                + " until less than " + whole(100 * SATURATED_SHARE)
                + "% of the rate is labelled; a run that falls short is repeated, and the repeat counts. The default pool has"
                + " the default goal; the others have the paper's, the best F1 over time to decision, and decide by a flow's last packet, the "
                + RecordedFlows.PACKETS_PER_FLOW + "th.");
        return table.markdown();
    }

    /** A run that falls short may have paid for cold code or the table's new pages, so it is done once more. */
    private double labelledPerSecond(PacedPipeline pipeline, double rate) throws IOException {
        Offer offer = Offer.steady(rate, rig.fullOrQuick(1.0, 0.25));
        double first = pipeline.run(offer).labelledPerSecond();
        return first >= SATURATED_SHARE * rate || rig.quick()
                ? first
                : pipeline.run(offer).labelledPerSecond();
    }

    private String decisions(List<Contender> contenders) throws IOException {
        LabelledCaptures test = LabelledCaptures.byFolder(List.of(rig.data().test()), Progress.NONE);
        MarkdownTable table = new MarkdownTable(
                "Table 3: F1 and time to decision",
                List.of("Classifier", "Member chosen", "Batch", "F1 in validation", "F1 on test", "Time to decision"),
                column -> column > 1);
        for (Contender contender : contenders) {
            Combination chosen = choice(contender);
            Evaluation evaluation = Evaluation.of(contender.model().only(chosen.name()), test, Progress.NONE);
            table.add(List.of(
                    contender.name(),
                    "`" + chosen.name() + "`",
                    Integer.toString(chosen.batchSize()),
                    format(chosen.f1(), ""),
                    format(evaluation.allFlows().weightedF1(), ""),
                    format(chosen.decisionNs() / 1e3, " µs")));
        }
        table.note(
                "Run: the weighted F1 on the test captures, and the time to encode and score one full batch. Computed:"
                        + " the choice, at " + whole(PAPER_TOP_RATE) + " flows/s on " + SimulatedHost.CORES
                        + " simulated cores with ample memory. A least F1 applies to the F1 in validation.");
        table.note("The paper, on its own data: GMM 0.394 in 39 ms, the pool with a least F1 of 0.85 0.855 in 235 ms,"
                + " all fields 0.944 in 96 s.");
        return table.markdown();
    }

    private static Combination choice(Contender contender) {
        return new SimulatedHost(contender).plan(PAPER_TOP_RATE).orElseThrow().combination();
    }

    private static Goal ratioGoal(double leastF1) {
        return new Goal(Goal.Objective.RATIO, leastF1, Goal.DEFAULT.maxLatency());
    }
}
