package io.flowtell.internal.inference;

import java.util.Arrays;

/**
 * Deals a batch's windows into groups for a {@link CellKernel}, longest first, so that a group's windows are about as long as each
 * other, and those that go on at any step are its first. Owned by one thread.
 */
final class WindowGroups {
    private final float[][] features;
    private final Scaling[] scalings;
    private final int steps;
    private final int[] lengths;

    /** The batch's rows by falling length. */
    private final int[] order;

    /** For sorting, by how many steps a window lacks. */
    private final int[] places;

    /** The group's scaled values by input. Its windows follow each other, each from its latest step back. */
    private final float[][] values;

    /** Where each of the group's windows starts among the values, and where the last ends. */
    private final int[] starts = new int[CellKernel.GROUP + 1];

    WindowGroups(RecurrentNetwork network, float[][] features, int capacity) {
        this.features = features;
        scalings = network.scalings().toArray(new Scaling[0]);
        steps = network.steps();
        lengths = new int[capacity];
        order = new int[capacity];
        places = new int[steps + 1];
        values = new float[scalings.length][Math.min(capacity, CellKernel.GROUP) * steps];
    }

    /** Starts on the first rows of the features, and returns how many steps they have in all. */
    int sort(int rows) {
        int total = 0;
        Arrays.fill(places, 0);
        for (int row = 0; row < rows; row++) {
            lengths[row] = measure(row);
            total += lengths[row];
            places[steps - lengths[row] + 1]++;
        }
        for (int lacking = 1; lacking < steps; lacking++) {
            places[lacking] += places[lacking - 1];
        }
        for (int row = 0; row < rows; row++) {
            order[places[steps - lengths[row]]++] = row;
        }
        return total;
    }

    /** The batch's row at this place in the order. */
    int row(int place) {
        return order[place];
    }

    /** Makes a group of the windows from this place in the order. */
    void load(int firstPlace, int count) {
        for (int member = 0; member < count; member++) {
            int row = order[firstPlace + member];
            starts[member + 1] = starts[member] + lengths[row];
            for (int input = 0; input < values.length; input++) {
                gather(row, input, starts[member]);
            }
        }
        for (int input = 0; input < values.length; input++) {
            scale(scalings[input], values[input], starts[count]);
        }
    }

    /** The steps of one of the group's windows. */
    int length(int member) {
        return starts[member + 1] - starts[member];
    }

    /** Gives a step of the group's first windows, one to an array. Direction 0 starts at each one's oldest flow. */
    void copyStep(int direction, int step, int count, float[][] into) {
        for (int member = 0; member < count; member++) {
            int at = direction == 0 ? starts[member + 1] - 1 - step : starts[member] + step;
            for (int input = 0; input < values.length; input++) {
                into[member][input] = values[input][at];
            }
        }
    }

    private int measure(int row) {
        int feature = features.length - 1;
        while (feature > 0 && Float.isNaN(features[feature][row])) {
            feature--;
        }
        return feature / scalings.length + 1;
    }

    private void gather(int row, int input, int start) {
        float[] into = values[input];
        int length = lengths[row];
        for (int back = 0; back < length; back++) {
            into[start + back] = features[back * values.length + input][row];
        }
    }

    private static void scale(Scaling scaling, float[] values, int count) {
        for (int i = 0; i < count; i++) {
            values[i] = scaling.apply(values[i]);
        }
    }
}
