package io.flowtell.internal.learning;

import io.flowtell.internal.training.LabelledRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** How the labels of a stream come. Under each, the rows of one label keep their order. */
public enum Arrival {
    RECORDED,

    /** Each label at a steady rate from start to end. */
    EVEN,

    /** Each label in a few bursts, at random times that may overlap. */
    UNEVEN;

    private static final int BURSTS = 4;

    /** As a share of the stream's time. */
    private static final double BURST_LENGTH = 0.1;

    private static final int MOST_VALUES = 16_000_000;

    private record Timed(double time, LabelledRow row) {}

    /** The most rows of this many values that may be held to be reordered. */
    public static int mostRows(int columns) {
        return MOST_VALUES / Math.max(16, columns);
    }

    public List<LabelledRow> reorder(List<LabelledRow> rows, long seed) {
        if (this == RECORDED) {
            return rows;
        }
        Map<String, List<LabelledRow>> byLabel = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        rows.forEach(row ->
                byLabel.computeIfAbsent(row.label(), _ -> new ArrayList<>()).add(row));
        SplittableRandom random = new SplittableRandom(seed);
        List<Timed> timed = new ArrayList<>();
        for (List<LabelledRow> ofLabel : byLabel.values()) {
            double[] times = this == EVEN ? steady(ofLabel.size()) : bursts(ofLabel.size(), random);
            for (int row = 0; row < times.length; row++) {
                timed.add(new Timed(times[row], ofLabel.get(row)));
            }
        }
        return timed.stream()
                .sorted(Comparator.comparingDouble(Timed::time))
                .map(Timed::row)
                .toList();
    }

    private static double[] steady(int rows) {
        return IntStream.range(0, rows).mapToDouble(row -> (row + 0.5) / rows).toArray();
    }

    private static double[] bursts(int rows, SplittableRandom random) {
        double[] starts = random.doubles(BURSTS, 0, 1 - BURST_LENGTH).toArray();
        return IntStream.range(0, rows)
                .mapToDouble(row -> starts[row % BURSTS] + random.nextDouble(BURST_LENGTH))
                .sorted()
                .toArray();
    }
}
