package io.flowtell.benchmarks;

import io.flowtell.internal.inference.ModelFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The tables of docs/sizing.md: {@link UnitCosts}, and what follows from them for full links. */
final class SizingRuns {
    private static final int[] GIGABITS = {10, 100, 400};

    /** Preamble, check sequence and gap. */
    private static final int FRAMING_BYTES = 24;

    /** No core is planned to be busier than this. */
    private static final double LOAD = 0.7;

    /** Ten of activity, and the 60 for which a closed or UDP flow stays. */
    private static final int FLOW_SECONDS = 70;

    private record Mix(String name, int frameBytes, int packetsPerFlow) {}

    private static final List<Mix> MIXES =
            List.of(new Mix("Bulk", 900, 100), new Mix("Mixed", 330, 20), new Mix("Smallest", 60, 20));

    private final MarkdownTable costs =
            new MarkdownTable("Measured costs", List.of("Cost", "Figure"), column -> column == 1);
    private final MarkdownTable sizes = new MarkdownTable(
            "Computed sizes",
            List.of(
                    "Traffic",
                    "Gb/s",
                    "M packets/s",
                    "M flows/s",
                    "Capture threads",
                    "Workers",
                    "Cores",
                    "`--memory`, GiB"),
            column -> column > 0);

    void run(Path model) throws IOException, InterruptedException {
        UnitCosts unit = UnitCosts.measure(ModelFile.read(model));
        costs.add(List.of("A packet, on the capture thread", ResultTable.format(unit.captureNs(), " ns")));
        costs.add(List.of("A packet, on a worker", ResultTable.format(unit.packetNs(), " ns")));
        costs.add(List.of("A flow, on a worker", ResultTable.format(unit.flowNs(), " ns")));
        costs.add(List.of("A flow, in memory", ResultTable.format(unit.flowBytes(), " bytes")));
        for (Mix mix : MIXES) {
            for (int gigabits : GIGABITS) {
                sizes.add(row(unit, mix, gigabits));
            }
        }
    }

    String markdown() {
        return costs.markdown() + sizes.markdown();
    }

    private static List<String> row(UnitCosts unit, Mix mix, int gigabits) {
        double packets = gigabits * 1e9 / Byte.SIZE / (mix.frameBytes + FRAMING_BYTES);
        double flows = packets / mix.packetsPerFlow;
        double captureThreads = Math.ceil(packets * unit.captureNs() / 1e9 / LOAD);
        // Each capture thread has a pipeline of its own, with at least one worker.
        double workers = captureThreads
                * Math.ceil((packets * unit.packetNs() + flows * unit.flowNs()) / 1e9 / LOAD / captureThreads);
        return List.of(
                mix.name,
                Integer.toString(gigabits),
                ResultTable.format(packets / 1e6, ""),
                ResultTable.format(flows / 1e6, ""),
                ResultTable.whole(captureThreads),
                ResultTable.whole(workers),
                ResultTable.whole(captureThreads + workers),
                ResultTable.format(flows * FLOW_SECONDS * unit.flowBytes() / (1L << 30), ""));
    }
}
