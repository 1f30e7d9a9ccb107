package io.flowtell.internal.training;

import java.util.Arrays;

/** One flow's features: numbers first, then header bits, which are packed since there can be thousands. Immutable. */
final class Values implements Comparable<Values> {
    private static final int BITS_PER_BYTE = 4;

    private static final int[] NO_FLOWS = {};

    private final float[] numbers;

    /** Each is -1, 0 or 1, and is stored as 1 more. */
    private final byte[] bits;

    /** In a window, the number of each step's flow, from the latest. They depend on the hash seed, so nothing is ordered by them. */
    private final int[] flows;

    Values(float... numbers) {
        this(numbers, new byte[0], NO_FLOWS);
    }

    private Values(float[] numbers, byte[] bits, int[] flows) {
        this.flows = flows;
        this.numbers = numbers;
        this.bits = bits;
    }

    /** A {@link io.flowtell.internal.encoder.Feature#window}, and which flows it holds. */
    static Values ofWindow(float[] numbers, int[] flows) {
        return new Values(numbers, new byte[0], flows);
    }

    /** One row of {@code columns[column][row]}. */
    static Values of(float[][] columns, int row, int numberColumns) {
        float[] numbers = new float[numberColumns];
        for (int column = 0; column < numberColumns; column++) {
            numbers[column] = columns[column][row];
        }
        byte[] bits = new byte[Math.ceilDiv(columns.length - numberColumns, BITS_PER_BYTE)];
        for (int bit = 0; bit < columns.length - numberColumns; bit++) {
            bits[bit / BITS_PER_BYTE] |= (byte) (((int) columns[numberColumns + bit][row] + 1) << shift(bit));
        }
        return new Values(numbers, bits, NO_FLOWS);
    }

    float get(int column) {
        int bit = column - numbers.length;
        return bit < 0 ? numbers[column] : (float) (((bits[bit / BITS_PER_BYTE] >> shift(bit)) & 3) - 1);
    }

    /** The same, with other numbers in these columns. */
    Values with(int[] columns, float[] replacements) {
        float[] changed = numbers.clone();
        for (int i = 0; i < columns.length; i++) {
            changed[columns[i]] = replacements[i];
        }
        return new Values(changed, bits, flows);
    }

    /** How many flows a window holds; 0 if this is none. */
    int steps() {
        return flows.length;
    }

    /** The same in every window of a capture that holds that flow. */
    int flowAt(int back) {
        return flows[back];
    }

    /** The window as if its client had had only so many flows, of so many values each. */
    Values latestSteps(int steps, int width) {
        float[] kept = numbers.clone();
        Arrays.fill(kept, steps * width, kept.length, Float.NaN);
        return ofWindow(kept, Arrays.copyOf(flows, steps));
    }

    @Override
    public int compareTo(Values other) {
        int order = Arrays.compare(numbers, other.numbers);
        return order != 0 ? order : Arrays.compare(bits, other.bits);
    }

    private static int shift(int bit) {
        return 2 * (bit % BITS_PER_BYTE);
    }
}
