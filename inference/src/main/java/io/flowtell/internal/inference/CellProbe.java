package io.flowtell.internal.inference;

import com.sun.management.ThreadMXBean;
import io.flowtell.internal.inference.RecurrentWeights.Cell;
import io.flowtell.internal.inference.RecurrentWeights.Direction;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * Exercises every path of {@link VectorCellKernel} once, and says whether it all ran as compiled code. Uncompiled code makes an
 * object of each vector, so that is when it allocated nothing.
 */
final class CellProbe implements BooleanSupplier {
    /** Enough that a GRU has panels of both depths at every width. */
    private static final int UNITS = 48;

    /** Four, two and one. */
    private static final int ROWS = 7;

    private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    private final CellKernel[] kernels = {kernel(Cell.GRU), kernel(Cell.LSTM)};

    @Override
    public boolean getAsBoolean() {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (CellKernel kernel : kernels) {
            // The JIT compiler takes a method up after some thousands of calls, so the cheap ones are made more often.
            for (int rows = 1; rows <= ROWS; rows++) {
                kernel.begin(0, rows);
            }
            kernel.step(ROWS);
            kernel.step(2);
            kernel.step(1);
        }
        return before >= 0 && threads.getCurrentThreadAllocatedBytes() == before;
    }

    private static CellKernel kernel(Cell cell) {
        float[] column = new float[cell.gates * UNITS];
        Direction direction = new Direction(column, new float[column.length * UNITS], column, column);
        return new VectorCellKernel(
                new RecurrentWeights(cell, 1, UNITS, List.of(direction), new float[UNITS], new float[1]));
    }
}
