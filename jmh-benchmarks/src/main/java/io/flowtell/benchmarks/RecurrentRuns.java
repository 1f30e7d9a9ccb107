package io.flowtell.benchmarks;

import io.flowtell.internal.inference.RecurrentNetwork;
import io.flowtell.internal.inference.RecurrentScorer;
import io.flowtell.internal.inference.RecurrentWeights.Cell;
import io.flowtell.internal.inference.Scaling;
import io.flowtell.internal.inference.VectorWarmUp;
import io.flowtell.internal.training.NetworkTrainer.Shape;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.openjdk.jmh.util.ListStatistics;

/** The four recurrent networks' scorer beside PyTorch, with the same weights and windows. */
final class RecurrentRuns {
    private static final int STEPS = 115;
    private static final int INPUTS = 5;
    private static final int UNITS = 64;
    private static final int CLASSES = 5;
    private static final int BATCH = 256;
    private static final double BATCH_SPEEDUP = 2;
    private static final double SINGLE_SPEEDUP = 5;
    private static final double TOLERANCE = 1e-4;
    private static final double ROUND_SECONDS = 0.12;
    private static final double WARM_UP_SECONDS = 0.5;

    private final int rounds;
    private final Random random = new Random(1);
    private final MarkdownTable table = new MarkdownTable(
            "Recurrent networks beside PyTorch 2.7",
            List.of("Network", "Batch", "Windows/s", "PyTorch's", "Ratio", "Target", "Result", "PyTorch's fastest way"),
            column -> column > 0 && column < 6);

    RecurrentRuns(boolean quick) {
        rounds = quick ? 3 : 7;
        table.note("Full windows of " + STEPS + " steps, " + INPUTS + " inputs and " + UNITS
                + " units, to probabilities. Processor time of one thread, warm, medians of " + rounds
                + " interleaved rounds. PyTorch is called through DJL, without gradients and with its input tensors ready;"
                + " Flowtell's time includes scaling the inputs.");
    }

    void run() throws IOException, InterruptedException {
        if (!VectorWarmUp.NETWORKS.await()) {
            throw new IOException("this JVM does not run the vector kernel");
        }
        for (Cell cell : Cell.values()) {
            for (boolean bidirectional : new boolean[] {false, true}) {
                String name = (bidirectional ? "bi" : "") + cell.name().toLowerCase(Locale.ROOT);
                try (NetworkPeer peer = pyTorch(new Shape(cell, bidirectional, INPUTS, UNITS, CLASSES))) {
                    race(name, peer, BATCH, Target.atLeast(BATCH_SPEEDUP, "×"));
                    race(name, peer, 1, Target.atLeast(SINGLE_SPEEDUP, "×"));
                }
            }
        }
    }

    String markdown() {
        return table.markdown();
    }

    private void race(String name, NetworkPeer peer, int batch, Target target) {
        System.err.println("Scoring with " + name + " at batch " + batch);
        List<float[]> windows = Stream.generate(this::window).limit(batch).toList();
        RecurrentScorer scorer = scorer(peer, windows);
        Runnable ours = () -> scorer.score(batch);
        rate(ours, batch, WARM_UP_SECONDS);
        Map<String, Supplier<float[]>> ways = peer.ways(windows);
        ways.values().forEach(way -> checkAgreement(scorer, batch, way.get()));
        Map.Entry<String, Supplier<float[]>> fastest = fastest(ways, batch);

        ListStatistics ourRates = new ListStatistics();
        ListStatistics theirRates = new ListStatistics();
        for (int round = 0; round < rounds; round++) {
            ourRates.addValue(rate(ours, batch, ROUND_SECONDS));
            theirRates.addValue(rate(running(fastest.getValue()), batch, ROUND_SECONDS));
        }
        double ratio = ourRates.getPercentile(50) / theirRates.getPercentile(50);
        table.add(List.of(
                "`" + name + "`",
                String.valueOf(batch),
                ResultTable.whole(ourRates.getPercentile(50)),
                ResultTable.whole(theirRates.getPercentile(50)),
                ResultTable.format(ratio, "×"),
                target.text(),
                target.verdictOn(ratio),
                fastest.getKey()));
    }

    private float[] window() {
        float[] values = new float[STEPS * INPUTS];
        for (int i = 0; i < values.length; i++) {
            values[i] = (float) random.nextGaussian();
        }
        return values;
    }

    private static RecurrentScorer scorer(NetworkPeer peer, List<float[]> windows) {
        List<Scaling> unchanged = Collections.nCopies(INPUTS, new Scaling(false, 0, 1));
        RecurrentScorer scorer = new RecurrentNetwork(peer.weights(), unchanged, STEPS).newScorer(windows.size());
        for (int row = 0; row < windows.size(); row++) {
            for (int i = 0; i < STEPS * INPUTS; i++) {
                scorer.features()[(STEPS - 1 - i / INPUTS) * INPUTS + i % INPUTS][row] = windows.get(row)[i];
            }
        }
        return scorer;
    }

    private static void checkAgreement(RecurrentScorer scorer, int batch, float[] theirs) {
        for (int i = 0; i < batch * CLASSES; i++) {
            if (!(Math.abs(scorer.probability(i / CLASSES, i % CLASSES) - theirs[i]) <= TOLERANCE)) {
                throw new IllegalStateException("Flowtell and PyTorch disagree on window " + i / CLASSES);
            }
        }
    }

    /** By the better of two trials of each, which are also their warm-up. */
    private static Map.Entry<String, Supplier<float[]>> fastest(Map<String, Supplier<float[]>> ways, int batch) {
        Map.Entry<String, Supplier<float[]>> fastest =
                ways.entrySet().iterator().next();
        double best = 0;
        for (int trial = 0; trial < 2; trial++) {
            for (Map.Entry<String, Supplier<float[]>> way : ways.entrySet()) {
                double rate = rate(running(way.getValue()), batch, ROUND_SECONDS);
                if (rate > best) {
                    best = rate;
                    fastest = way;
                }
            }
        }
        return fastest;
    }

    private static Runnable running(Supplier<float[]> way) {
        return () -> {
            float[] _ = way.get();
        };
    }

    /** In windows a second. */
    private static double rate(Runnable scoring, int batch, double atLeastSeconds) {
        double start = Machine.processorSeconds();
        double seconds = 0;
        long windows = 0;
        while (seconds < atLeastSeconds) {
            scoring.run();
            windows += batch;
            seconds = Machine.processorSeconds() - start;
        }
        return windows / seconds;
    }

    private static NetworkPeer pyTorch(Shape shape) throws IOException {
        try {
            return Class.forName("io.flowtell.internal.torch.TorchPeer")
                    .asSubclass(NetworkPeer.class)
                    .getConstructor(Shape.class)
                    .newInstance(shape);
        } catch (ReflectiveOperationException e) {
            throw new IOException(
                    e.getCause() == null
                            ? "this build lacks PyTorch; run scripts/benchmark recurrent"
                            : e.getCause().getMessage(),
                    e);
        }
    }
}
