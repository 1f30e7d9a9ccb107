package io.flowtell.internal.training;

import io.flowtell.internal.encoder.Feature;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Gives the benchmarks the rows that training would see. It is in this package because only here can they be read. */
public final class LabelledRows {
    /** One row after the other. */
    public final float[] values;

    public final int[] labels;

    public LabelledRows(float[] values, int[] labels) {
        this.values = values;
        this.labels = labels;
    }

    /** Reads a folder that holds one folder of captures for each label. */
    public static LabelledRows read(Path folder, List<Feature> features) throws IOException {
        LabelledCaptures captures = LabelledCaptures.byFolder(List.of(folder), Progress.NONE);
        Dataset data = Trainer.gather(
                captures,
                new PoolMethod(List.of(new FeatureSet("all", features)), new PoolShape(List.of(1), 0)),
                TrainingSettings.DEFAULT,
                new ArrayList<>(),
                Progress.NONE);
        return new LabelledRows(
                data.matrix(IntStream.range(0, features.size()).toArray()),
                data.examples().stream().mapToInt(Example::label).toArray());
    }
}
