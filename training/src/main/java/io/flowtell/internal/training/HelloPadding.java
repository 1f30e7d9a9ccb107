package io.flowtell.internal.training;

import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.encoder.FlowRules;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Gives a flow the sizes that it might have had with Encrypted ClientHello. A plain hello's size follows its name's length, so
 * a model trained on names would otherwise read the name off the size, and fail on just the flows that it is for.
 */
public final class HelloPadding {
    /** A client that already sends a dummy extension may shrink its hello a little; any other adds a whole inner one. */
    static final int LEAST_GROWTH = -64;

    static final int MOST_GROWTH = 448;

    /** Ethernet's, with TCP timestamps. */
    private static final int USUAL_SEGMENT = 1448;

    /** A segment this large is taken to be full. */
    private static final int LEAST_FULL_SEGMENT = 1200;

    private final int[] sizeColumns;
    private final long seed;

    /** For columns with the sizes of the first so many packets, if of any. */
    public HelloPadding(List<Feature> columns, long seed) {
        sizeColumns = IntStream.range(0, FlowRules.MAX_PACKETS)
                .map(packet -> columns.indexOf(new Feature(Field.SIZE, packet, 0)))
                .takeWhile(column -> column >= 0)
                .toArray();
        this.seed = seed;
    }

    /** Follows each example that it applies to with a padded copy. */
    Dataset addCopies(Dataset data) {
        List<Example> examples = new ArrayList<>();
        for (Example example : data.examples()) {
            examples.add(example);
            if (applies(example)) {
                examples.add(padded(example));
            }
        }
        return new Dataset(data.labels(), data.columns(), examples);
    }

    boolean applies(Example example) {
        return example.facts().showsHello() && sizeColumns.length > 0 && example.value(sizeColumns[0]) > 0;
    }

    Example padded(Example example) {
        float[] sizes = grown(example::value, example.facts().digest());
        return new Example(
                example.capture(),
                example.label(),
                example.facts(),
                example.values().with(sizeColumns, sizes),
                example.weight(),
                true);
    }

    /** For a learner that sees each flow once: pads the row of a flow that shows a hello in place, or not, as its digest falls. */
    public void padHalf(float[] row, long digest) {
        if (sizeColumns.length > 0 && row[sizeColumns[0]] > 0 && FlowFacts.mix(seed, digest) < 0) {
            float[] sizes = grown(column -> row[column], digest);
            for (int packet = 0; packet < sizes.length; packet++) {
                row[sizeColumns[packet]] = sizes[packet];
            }
        }
    }

    private float[] grown(IntToDoubleFunction valueOfColumn, long digest) {
        float[] sizes = new float[sizeColumns.length];
        for (int packet = 0; packet < sizes.length; packet++) {
            sizes[packet] = (float) valueOfColumn.applyAsDouble(sizeColumns[packet]);
        }
        grow(sizes, LEAST_GROWTH + Math.floorMod(FlowFacts.mix(digest, seed), MOST_GROWTH - LEAST_GROWTH + 1));
        return sizes;
    }

    /** What overflows the hello's last segment becomes another, and moves the later packets on. */
    static void grow(float[] sizes, int bytes) {
        int last = 0;
        while (last + 1 < sizes.length && sizes[last] >= LEAST_FULL_SEGMENT && sizes[last + 1] > 0) {
            last++;
        }
        float segment = last > 0 ? sizes[0] : Math.max(sizes[0], USUAL_SEGMENT);
        float grown = Math.max(1, sizes[last] + (float) bytes);
        sizes[last] = Math.min(grown, segment);
        if (grown > segment && last + 1 < sizes.length) {
            System.arraycopy(sizes, last + 1, sizes, last + 2, sizes.length - last - 2);
            sizes[last + 1] = grown - segment;
        }
    }
}
