package io.flowtell.internal.online;

import io.flowtell.internal.inference.Ballot;
import io.flowtell.internal.inference.NeighbourSearch;
import io.flowtell.internal.inference.Neighbours;
import io.flowtell.internal.inference.Predictor;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.stream.IntStream;

/** k nearest neighbours among the latest rows. Each feature counts in units of its recent range. */
final class NeighbourWindow implements Learner {
    private static final int WINDOW = 1000;
    private static final int VOTERS = 10;

    /** By feature, then place. Rows are in order from {@link #next} to {@link #size}, and on from 0. */
    private final float[][] positions;

    private final int[] labels = new int[WINDOW];

    /** Each feature's extremes: widened by every row, and measured anew each time the ring comes round. */
    private final float[] lows;

    private final float[] highs;
    private final NeighbourSearch search = new NeighbourSearch(VOTERS, WINDOW);
    private final Ballot ballot = new Ballot(MAX_LABELS);
    private int size;
    private int next;

    /** @throws IllegalArgumentException if the window would not fit in the bytes */
    NeighbourWindow(int features, long bytes) {
        if (bytesFor(features) > bytes) {
            throw new IllegalArgumentException(WINDOW + " rows of " + features + " features do not fit in a learner's "
                    + (LearnerSettings.MAX_BYTES >> 20) + " MB; use fewer features, or a method of trees");
        }
        positions = new float[features][WINDOW];
        lows = new float[features];
        highs = new float[features];
    }

    @Override
    public int predict(float[] row) {
        search.begin(size);
        for (int feature = 0; feature < positions.length; feature++) {
            search.measure(positions[feature], size, row[feature], scale(feature));
        }
        search.consider(0, next);
        search.consider(next, size);
        search.vote(labels, ballot);
        return ballot.winner();
    }

    @Override
    public int testThenTrain(float[] row, int label) {
        Objects.checkIndex(label, MAX_LABELS);
        int predicted = predict(row);
        for (int feature = 0; feature < positions.length; feature++) {
            float position = NeighbourSearch.position(row[feature]);
            positions[feature][next] = position;
            lows[feature] = Math.min(lows[feature], position);
            highs[feature] = Math.max(highs[feature], position);
        }
        labels[next++] = label;
        size = Math.max(size, next);
        next %= WINDOW;
        if (next == 0 || size == 1) {
            measureRanges();
        }
        return predicted;
    }

    @Override
    public void forget(int label) {
        int[] kept = IntStream.of(oldestFirst())
                .filter(place -> labels[place] != label)
                .toArray();
        if (kept.length == size) {
            return;
        }
        for (float[] column : positions) {
            System.arraycopy(gather(column, kept), 0, column, 0, kept.length);
        }
        System.arraycopy(labelsAt(kept), 0, labels, 0, kept.length);
        size = kept.length;
        next = size;
        measureRanges();
    }

    @Override
    public long drifts() {
        return 0;
    }

    @Override
    public Predictor snapshot(int classCount) {
        int[] places = oldestFirst();
        float[] scales = new float[positions.length];
        float[][] copies = new float[positions.length][];
        for (int feature = 0; feature < positions.length; feature++) {
            scales[feature] = scale(feature);
            copies[feature] = gather(positions[feature], places);
        }
        return new Neighbours(classCount, VOTERS, scales, copies, labelsAt(places));
    }

    @Override
    public void write(DataOutputStream out) throws IOException {
        out.writeInt(size);
        out.writeInt(next);
        for (int place = 0; place < size; place++) {
            out.writeInt(labels[place]);
        }
        writePositions(lows, lows.length, out);
        writePositions(highs, highs.length, out);
        for (float[] column : positions) {
            writePositions(column, size, out);
        }
    }

    @Override
    public void read(ByteBuffer in) {
        size = Checked.readInt(in, 0, WINDOW);
        next = size < WINDOW ? Checked.readInt(in, size, size) : Checked.readInt(in, 0, WINDOW - 1);
        for (int place = 0; place < size; place++) {
            labels[place] = Checked.readLabel(in);
        }
        readPositions(lows, lows.length, in);
        readPositions(highs, highs.length, in);
        for (float[] column : positions) {
            readPositions(column, size, in);
        }
    }

    @Override
    public long bytes() {
        return bytesFor(positions.length);
    }

    /** With the arrays' headers and the ranges. */
    private static long bytesFor(int features) {
        return (features + 2L) * (WINDOW + 8) * Float.BYTES;
    }

    private float scale(int feature) {
        float range = highs[feature] - lows[feature];
        return range > 0 ? Math.min(1 / range, NeighbourSearch.MAX_SCALE) : 0;
    }

    private void measureRanges() {
        for (int feature = 0; feature < positions.length; feature++) {
            measureRange(feature);
        }
    }

    private void measureRange(int feature) {
        float low = NeighbourSearch.FURTHEST;
        float high = -NeighbourSearch.FURTHEST;
        for (int place = 0; place < size; place++) {
            low = Math.min(low, positions[feature][place]);
            high = Math.max(high, positions[feature][place]);
        }
        lows[feature] = low;
        highs[feature] = high;
    }

    private int[] oldestFirst() {
        return IntStream.range(0, size).map(age -> (next + age) % size).toArray();
    }

    private int[] labelsAt(int[] places) {
        return IntStream.of(places).map(place -> labels[place]).toArray();
    }

    private static float[] gather(float[] column, int[] places) {
        float[] gathered = new float[places.length];
        for (int at = 0; at < places.length; at++) {
            gathered[at] = column[places[at]];
        }
        return gathered;
    }

    private static void writePositions(float[] values, int count, DataOutputStream out) throws IOException {
        for (int at = 0; at < count; at++) {
            out.writeFloat(values[at]);
        }
    }

    private static void readPositions(float[] values, int count, ByteBuffer in) {
        for (int at = 0; at < count; at++) {
            values[at] = in.getFloat();
        }
        Checked.require(Neighbours.arePositions(values));
    }
}
