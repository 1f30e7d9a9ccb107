package io.flowtell.internal.inference;

import java.util.Arrays;

/**
 * The {@link CellKernel} in plain Java. Each loop runs along the units with one index for all its arrays, which is what the JIT
 * compiler needs to make vector code of it.
 */
final class ScalarCellKernel implements CellKernel {
    private final boolean lstm;
    private final int inputCount;
    private final int units;
    private final CellMatrix[] matrices;
    private final float[][] inputs;
    private final float[] sums;

    /** The sums by block, then {@code [row][unit]} as the next three, so that one loop serves the whole group. */
    private final float[][] blocks;

    private final float[] outputs;
    private final float[] cells;
    private final float[] peaks;
    private CellMatrix matrix;

    ScalarCellKernel(RecurrentWeights weights) {
        lstm = weights.cell() == RecurrentWeights.Cell.LSTM;
        inputCount = weights.inputs();
        units = weights.units();
        matrices = new CellMatrix[weights.directions().size()];
        for (int direction = 0; direction < matrices.length; direction++) {
            matrices[direction] = new CellMatrix(weights, weights.directions().get(direction), units);
        }
        matrix = matrices[0];
        inputs = new float[GROUP][inputCount];
        sums = new float[CellMatrix.BLOCKS * units];
        blocks = new float[CellMatrix.BLOCKS][GROUP * units];
        outputs = new float[GROUP * units];
        cells = new float[GROUP * units];
        peaks = new float[GROUP * units];
    }

    @Override
    public float[][] inputs() {
        return inputs;
    }

    @Override
    public void begin(int direction, int rows) {
        matrix = matrices[direction];
        Arrays.fill(outputs, 0, rows * units, 0);
        Arrays.fill(cells, 0, rows * units, 0);
        Arrays.fill(peaks, 0, rows * units, Float.NEGATIVE_INFINITY);
    }

    @Override
    public void step(int rows) {
        for (int row = 0; row < rows; row++) {
            System.arraycopy(matrix.bias, 0, sums, 0, sums.length);
            addProducts(inputs[row], 0, 0, inputCount);
            addProducts(outputs, row * units, inputCount, units);
            for (int block = 0; block < blocks.length; block++) {
                System.arraycopy(sums, block * units, blocks[block], row * units, units);
            }
        }
        int count = rows * units;
        toRatios(blocks[0], blocks[0], count);
        toRatios(blocks[1], blocks[1], count);
        if (lstm) {
            toRatios(blocks[2], blocks[2], count);
            toRatios(blocks[3], blocks[3], count);
            updateCells(blocks[0], blocks[1], blocks[2], count);
            toRatios(cells, blocks[2], count);
            emitCells(blocks[3], blocks[2], count);
        } else {
            resetNews(blocks[0], blocks[2], blocks[3], count);
            toRatios(blocks[3], blocks[3], count);
            blendNews(blocks[1], blocks[3], count);
        }
        raisePeaks(count);
    }

    @Override
    public void copyPeaks(int row, float[] into, int at) {
        System.arraycopy(peaks, row * units, into, at, units);
    }

    private void addProducts(float[] operands, int from, int firstRow, int count) {
        int done = 0;
        for (; done + 4 <= count; done += 4) {
            addFourRows(operands, from + done, firstRow + done);
        }
        for (; done < count; done++) {
            addRow(operands[from + done], matrix.rows[firstRow + done]);
        }
    }

    private void addFourRows(float[] operands, int from, int firstRow) {
        float a = operands[from];
        float b = operands[from + 1];
        float c = operands[from + 2];
        float d = operands[from + 3];
        float[] ofA = matrix.rows[firstRow];
        float[] ofB = matrix.rows[firstRow + 1];
        float[] ofC = matrix.rows[firstRow + 2];
        float[] ofD = matrix.rows[firstRow + 3];
        for (int i = 0; i < ofA.length; i++) {
            sums[i] = Fma.of(ofD[i], d, Fma.of(ofC[i], c, Fma.of(ofB[i], b, Fma.of(ofA[i], a, sums[i]))));
        }
    }

    private void addRow(float operand, float[] weights) {
        for (int i = 0; i < weights.length; i++) {
            sums[i] = Fma.of(weights[i], operand, sums[i]);
        }
    }

    private static void toRatios(float[] values, float[] ratios, int count) {
        for (int i = 0; i < count; i++) {
            ratios[i] = Tanh.ratio(values[i]);
        }
    }

    private void updateCells(float[] input, float[] forget, float[] candidate, int count) {
        for (int i = 0; i < count; i++) {
            cells[i] = Fma.of(Tanh.sigmoid(forget[i]), cells[i], Tanh.sigmoid(input[i]) * Tanh.tanh(candidate[i]));
        }
    }

    private void emitCells(float[] output, float[] cellRatios, int count) {
        for (int i = 0; i < count; i++) {
            outputs[i] = Tanh.sigmoid(output[i]) * Tanh.tanh(cellRatios[i]);
        }
    }

    private static void resetNews(float[] reset, float[] ofOutputs, float[] news, int count) {
        for (int i = 0; i < count; i++) {
            news[i] = Fma.of(Tanh.sigmoid(reset[i]), ofOutputs[i], news[i]);
        }
    }

    private void blendNews(float[] update, float[] news, int count) {
        for (int i = 0; i < count; i++) {
            float candidate = Tanh.tanh(news[i]);
            outputs[i] = Fma.of(Tanh.sigmoid(update[i]), outputs[i] - candidate, candidate);
        }
    }

    private void raisePeaks(int count) {
        for (int i = 0; i < count; i++) {
            peaks[i] = Math.max(peaks[i], outputs[i]);
        }
    }
}
