package io.flowtell.internal.learning;

import io.flowtell.internal.inference.Wire;
import io.flowtell.internal.online.OnlineLearner;
import io.flowtell.internal.training.ConfusionMatrix;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Counts all of a stream's rows by their label's number and the prediction's, in room that does not grow. */
final class StreamScores {
    /** Stands for all labels that have lost their numbers. */
    private static final String RETIRED = "(labels given up)";

    private static final int NO_LABEL = OnlineLearner.MAX_LABELS;
    private static final int RETIRED_NUMBER = NO_LABEL + 1;
    private static final int SIZE = RETIRED_NUMBER + 1;

    private final long[] counts = new long[SIZE * SIZE];
    private long rows;
    private long right;

    void add(int actual, int given) {
        add(actual, given == OnlineLearner.NO_LABEL ? NO_LABEL : given, 1);
    }

    long rows() {
        return rows;
    }

    long right() {
        return right;
    }

    /** Frees a number. What was right stays right, and what was wrong stays wrong. */
    void retire(int label) {
        move(label, label, RETIRED_NUMBER, RETIRED_NUMBER);
        move(label, RETIRED_NUMBER, RETIRED_NUMBER, NO_LABEL);
        move(RETIRED_NUMBER, label, RETIRED_NUMBER, NO_LABEL);
        for (int other = 0; other < SIZE; other++) {
            move(label, other, RETIRED_NUMBER, other);
            move(other, label, other, RETIRED_NUMBER);
        }
    }

    /** Its labels are these, then two of its own: for no prediction, and for the retired ones. */
    ConfusionMatrix matrix(List<String> labels) {
        List<String> all = new ArrayList<>(labels);
        all.addAll(List.of("(none)", RETIRED));
        IntUnaryOperator place = number -> number < NO_LABEL ? number : labels.size() + number - NO_LABEL;
        ConfusionMatrix matrix = new ConfusionMatrix(all);
        cellsInUse()
                .forEach(
                        cell -> matrix.add(place.applyAsInt(cell / SIZE), place.applyAsInt(cell % SIZE), counts[cell]));
        return matrix;
    }

    void write(DataOutputStream out) throws IOException {
        int[] cells = cellsInUse().toArray();
        out.writeInt(cells.length);
        for (int cell : cells) {
            out.writeChar(cell / SIZE);
            out.writeChar(cell % SIZE);
            out.writeLong(counts[cell]);
        }
    }

    void read(ByteBuffer in, int labels) {
        for (int left = Wire.readCount(in); left > 0; left--) {
            add(readNumber(in, labels), readNumber(in, labels), in.getLong());
        }
    }

    private static int readNumber(ByteBuffer in, int labels) {
        int number = in.getChar();
        if (number >= labels && number != NO_LABEL && number != RETIRED_NUMBER) {
            throw new IllegalArgumentException("its scores have a label that it lacks");
        }
        return number;
    }

    private IntStream cellsInUse() {
        return IntStream.range(0, counts.length).filter(cell -> counts[cell] != 0);
    }

    private void add(int actual, int given, long count) {
        counts[actual * SIZE + given] += count;
        rows += count;
        right += actual == given ? count : 0;
    }

    private void move(int actual, int given, int newActual, int newGiven) {
        counts[newActual * SIZE + newGiven] += counts[actual * SIZE + given];
        counts[actual * SIZE + given] = 0;
    }
}
