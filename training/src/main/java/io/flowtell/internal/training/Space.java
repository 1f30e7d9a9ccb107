package io.flowtell.internal.training;

import com.google.common.math.Stats;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.inference.Axis;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Axes, and the columns of a data set that they read. */
final class Space {
    final List<Axis> axes;

    private final int[] columns;

    Space(List<Axis> axes, List<Feature> available) {
        this.axes = axes;
        columns = axes.stream()
                .mapToInt(axis -> available.indexOf(axis.feature()))
                .toArray();
    }

    /**
     * Logarithmic, and scaled so that these flows deviate by 1 along each. Without that, the bytes of a few large flows would be
     * the only distance that counts.
     */
    static Space standardised(List<Feature> features, Dataset data) {
        List<Axis> axes = new ArrayList<>();
        for (int column : data.varyingColumns(features)) {
            Axis unscaled = new Axis(data.columns().get(column), 1, true);
            double deviation = Stats.of(
                            data.examples().stream().mapToDouble(example -> unscaled.position(example.value(column))))
                    .populationStandardDeviation();
            if (deviation > 1e-6) {
                axes.add(new Axis(unscaled.feature(), (float) (1 / deviation), true));
            }
        }
        return new Space(axes, data.columns());
    }

    float[] position(Example example) {
        float[] position = new float[columns.length];
        for (int axis = 0; axis < columns.length; axis++) {
            position[axis] = axes.get(axis).position(example.value(columns[axis]));
        }
        return position;
    }

    /** Of at most so many of the examples, evenly spaced. */
    List<float[]> positions(List<Example> examples, int most) {
        int count = Math.min(most, examples.size());
        return IntStream.range(0, count)
                .mapToObj(i -> position(examples.get((int) ((long) i * examples.size() / count))))
                .toList();
    }
}
