package io.flowtell.internal.inference;

/**
 * Takes a group of windows through one direction of a recurrent layer, a step at a time, and keeps each unit's highest output.
 * Every kernel does the same operations on each number in the same order, so all agree to the bit. A kernel belongs to one thread.
 */
sealed interface CellKernel permits ScalarCellKernel, VectorCellKernel {
    /** The most windows in a group. */
    int GROUP = 16;

    /** For each window, an array whose start the caller fills with a step's inputs. The rest is the kernel's. */
    float[][] inputs();

    /** Starts on so many windows. */
    void begin(int direction, int rows);

    /** Takes a step in the first windows. The others have ended. */
    void step(int rows);

    /** Copies a window's highest outputs, one for each unit. */
    void copyPeaks(int row, float[] into, int at);
}
