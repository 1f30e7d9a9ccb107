package io.flowtell.internal.inference;

import io.flowtell.internal.inference.RecurrentWeights.Cell;
import io.flowtell.internal.inference.RecurrentWeights.Direction;

/**
 * One direction's weights as the kernels use them: a step's sums are the bias plus each operand, in order, times its row. The
 * operands are the inputs and then the units' last outputs, and the columns are {@code [block][unit]}.
 *
 * <p>An LSTM's blocks are its gates. A GRU's are its reset and update gates, what the outputs add to its new gate, and what the
 * inputs add to that. A sigmoid's weights are halved, so that {@link Tanh} serves every gate.
 */
final class CellMatrix {
    static final int BLOCKS = 4;

    /** An LSTM's cell gate, and a GRU's new gate. */
    private static final int TANH_GATE = 2;

    final float[] bias;

    /** A row ends where only zeros would follow. */
    final float[][] rows;

    /** @param width the columns of a block: the units, and perhaps idle ones whose weights are 0 */
    CellMatrix(RecurrentWeights weights, Direction direction, int width) {
        int inputs = weights.inputs();
        int units = weights.units();
        int gates = weights.cell().gates;
        bias = new float[BLOCKS * width];
        rows = new float[inputs + units][];
        for (int operand = 0; operand < rows.length; operand++) {
            rows[operand] = new float[(operand < inputs ? BLOCKS : gates) * width];
        }
        for (int gate = 0; gate < gates; gate++) {
            float scale = gate == TANH_GATE ? 1 : 0.5f;
            int inputBlock = gate == TANH_GATE && weights.cell() == Cell.GRU ? gate + 1 : gate;
            for (int unit = 0; unit < units; unit++) {
                int source = gate * units + unit;
                int inputColumn = inputBlock * width + unit;
                int hiddenColumn = gate * width + unit;
                bias[inputColumn] += scale * direction.inputBias()[source];
                bias[hiddenColumn] += scale * direction.hiddenBias()[source];
                fillColumn(inputColumn, 0, inputs, direction.input(), source, scale);
                fillColumn(hiddenColumn, inputs, units, direction.hidden(), source, scale);
            }
        }
    }

    private void fillColumn(int column, int firstRow, int count, float[] weights, int source, float scale) {
        for (int i = 0; i < count; i++) {
            rows[firstRow + i][column] = scale * weights[source * count + i];
        }
    }
}
