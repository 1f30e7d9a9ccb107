package io.flowtell.internal.inference;

import java.util.List;
import java.util.stream.IntStream;

/**
 * A recurrent layer in one or both directions, the maximum of its outputs over time, and a dense layer. The arrays are laid out as
 * PyTorch's, row after row, and are never changed.
 *
 * @param directions the one from the oldest step to the latest, and perhaps the one back
 * @param dense {@code [class][direction][unit]}
 */
@SuppressWarnings("ArrayRecordComponent") // never compared
public record RecurrentWeights(
        Cell cell, int inputs, int units, List<Direction> directions, float[] dense, float[] denseBias) {
    public static final int MAX_UNITS = 512;
    static final int MAX_DIRECTIONS = 2;

    /** With PyTorch's equations and order of gates. Model files hold the ordinals. */
    public enum Cell {
        /** Reset, update, new. */
        GRU(3),
        /** Input, forget, cell, output. */
        LSTM(4);

        public final int gates;

        Cell(int gates) {
            this.gates = gates;
        }
    }

    /**
     * One direction's weights.
     *
     * @param input {@code [gate][unit][input]}
     * @param hidden {@code [gate][unit][unit before]}
     * @param inputBias {@code [gate][unit]}, as is the other
     */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    public record Direction(float[] input, float[] hidden, float[] inputBias, float[] hiddenBias) {}

    public RecurrentWeights {
        directions = List.copyOf(directions);
        long rows = (long) cell.gates * units;
        boolean valid = inputs > 0
                && units > 0
                && units <= MAX_UNITS
                && !directions.isEmpty()
                && directions.size() <= MAX_DIRECTIONS
                && fits(denseBias, denseBias.length)
                && fits(dense, (long) denseBias.length * directions.size() * units);
        for (Direction direction : directions) {
            valid &= fits(direction.input, rows * inputs)
                    && fits(direction.hidden, rows * units)
                    && fits(direction.inputBias, rows)
                    && fits(direction.hiddenBias, rows);
        }
        if (!valid) {
            throw new IllegalArgumentException("a network's weights are out of range, or do not fit its shape");
        }
    }

    public int classes() {
        return denseBias.length;
    }

    private static boolean fits(float[] weights, long count) {
        return weights.length == count && IntStream.range(0, weights.length).allMatch(i -> Float.isFinite(weights[i]));
    }
}
