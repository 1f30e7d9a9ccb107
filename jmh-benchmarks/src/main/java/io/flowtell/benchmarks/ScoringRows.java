package io.flowtell.benchmarks;

import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.training.FeatureSet;
import io.flowtell.internal.training.LabelledRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;

/** Flows to grow the scoring suite's model on, and to score: the protocol and three signed sizes, in 7 classes. */
final class ScoringRows {
    static final String SYNTHETIC = "synthetic";
    static final int CLASSES = 7;

    private static final List<Feature> SIZES =
            FeatureSet.of(List.of("proto", "size"), FeatureSet.USUAL_PACKETS).features();
    static final int FEATURES = SIZES.size();

    private static final int SYNTHETIC_ROWS = 10_000;
    private static final int EXCHANGES_PER_CLASS = 6;
    private static final int MAX_SIZE = 1460;
    private static final double SIZE_SPREAD = 0.25;

    private ScoringRows() {}

    /** @param captures a folder of labelled captures, whose labels beyond the seventh start over; or {@link #SYNTHETIC} */
    static LabelledRows of(String captures) throws IOException {
        if (captures.equals(SYNTHETIC)) {
            return synthetic();
        }
        LabelledRows rows = LabelledRows.read(Path.of(captures), SIZES);
        for (int row = 0; row < rows.labels.length; row++) {
            rows.labels[row] %= CLASSES;
        }
        return rows;
    }

    /** Each class has a few typical exchanges. Sizes scatter around them, far enough for classes to overlap. */
    private static LabelledRows synthetic() {
        Random random = new Random(1);
        int[][] exchanges = new int[CLASSES * EXCHANGES_PER_CLASS][];
        for (int i = 0; i < exchanges.length; i++) {
            exchanges[i] = new int[] {
                random.nextInt(8) == 0 ? IpProtocol.UDP : IpProtocol.TCP,
                random.nextInt(40, MAX_SIZE / 2),
                -random.nextInt(40, MAX_SIZE),
                random.nextInt(-MAX_SIZE, MAX_SIZE / 2)
            };
        }
        float[] values = new float[SYNTHETIC_ROWS * FEATURES];
        int[] labels = new int[SYNTHETIC_ROWS];
        for (int row = 0; row < SYNTHETIC_ROWS; row++) {
            int exchange = random.nextInt(exchanges.length);
            labels[row] = exchange % CLASSES;
            values[row * FEATURES] = (float) exchanges[exchange][0];
            for (int feature = 1; feature < FEATURES; feature++) {
                long size = Math.round(exchanges[exchange][feature] * random.nextGaussian(1, SIZE_SPREAD));
                values[row * FEATURES + feature] = (float) Math.clamp(size, -MAX_SIZE, MAX_SIZE);
            }
        }
        return new LabelledRows(values, labels);
    }
}
