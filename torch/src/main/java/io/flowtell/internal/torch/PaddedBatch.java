package io.flowtell.internal.torch;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;

import ai.djl.ndarray.NDArray;
import ai.djl.ndarray.NDManager;
import ai.djl.ndarray.types.DataType;
import ai.djl.ndarray.types.Shape;
import io.flowtell.internal.training.NetworkTrainer.Sequence;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/**
 * Sequences as tensors, padded to the longest. Padding follows a sequence in either direction, so no real step comes after it. Closing
 * frees these tensors and all that were computed from them, with no wait for the garbage collector.
 */
final class PaddedBatch implements AutoCloseable {
    private final List<Sequence> sequences;
    private final int inputs;
    private final int steps;
    private final NDManager manager;
    private final Arena arena;

    @SuppressWarnings("MustBeClosedChecker") // the arena is closed with this
    PaddedBatch(NDManager parent, List<Sequence> sequences, int inputs) {
        if (sequences.isEmpty()
                || sequences.stream().anyMatch(s -> s.values().length == 0 || s.values().length % inputs != 0)) {
            throw new IllegalArgumentException("a batch needs sequences, each of one or more whole steps");
        }
        this.sequences = sequences;
        this.inputs = inputs;
        steps = sequences.stream().mapToInt(this::length).max().orElseThrow();
        manager = parent.newSubManager();
        arena = Arena.ofConfined();
    }

    NDManager manager() {
        return manager;
    }

    /** {@code [step][sequence][input]}. */
    NDArray values(boolean backwards) {
        return tensor(new Shape(steps, sequences.size(), inputs), memory -> {
            for (int row = 0; row < sequences.size(); row++) {
                Sequence sequence = sequences.get(row);
                int length = length(sequence);
                for (int step = 0; step < length; step++) {
                    int from = (backwards ? length - 1 - step : step) * inputs;
                    MemorySegment.copy(
                            sequence.values(),
                            from,
                            memory,
                            JAVA_FLOAT,
                            cell(step, row) * inputs * Float.BYTES,
                            inputs);
                }
            }
        });
    }

    /** {@code [step][sequence][1]}: 0 at a real step and minus infinity at padding, which added to outputs keeps it from any maximum. */
    NDArray padding() {
        return tensor(new Shape(steps, sequences.size(), 1), memory -> {
            for (int row = 0; row < sequences.size(); row++) {
                for (int step = length(sequences.get(row)); step < steps; step++) {
                    memory.setAtIndex(JAVA_FLOAT, cell(step, row), Float.NEGATIVE_INFINITY);
                }
            }
        });
    }

    /** {@code [step][sequence][unit]}: dropout's factors. PyTorch's own would come from a generator that all threads share. */
    NDArray dropout(int units, double rate, SplittableRandom random) {
        float[] factors = new float[units];
        int kept = Float.floatToRawIntBits((float) (1 / (1 - rate)));
        long threshold = (long) (rate * 0x1p32);
        return tensor(new Shape(steps, sequences.size(), units), memory -> {
            for (int row = 0; row < sequences.size(); row++) {
                for (int step = length(sequences.get(row)) - 1; step >= 0; step--) {
                    for (int unit = 0; unit < units; unit++) {
                        // Without a branch, which could not be predicted.
                        long dropped = (Integer.toUnsignedLong(random.nextInt()) - threshold) >> 63;
                        factors[unit] = Float.intBitsToFloat(kept & ~(int) dropped);
                    }
                    MemorySegment.copy(factors, 0, memory, JAVA_FLOAT, cell(step, row) * units * Float.BYTES, units);
                }
            }
        });
    }

    /** {@code [sequence][class]}: what each log-probability counts for in the mean cross-entropy. */
    NDArray lossWeights(int classes) {
        return tensor(new Shape(sequences.size(), classes), memory -> {
            for (int row = 0; row < sequences.size(); row++) {
                int label = Objects.checkIndex(sequences.get(row).label(), classes);
                memory.setAtIndex(JAVA_FLOAT, (long) row * classes + label, -1f / sequences.size());
            }
        });
    }

    @Override
    public void close() {
        manager.close();
        arena.close();
    }

    private int length(Sequence sequence) {
        return sequence.values().length / inputs;
    }

    private long cell(int step, int row) {
        return (long) step * sequences.size() + row;
    }

    /** PyTorch uses the memory in place. It starts as zeros. */
    private NDArray tensor(Shape shape, Consumer<MemorySegment> filler) {
        MemorySegment memory = arena.allocate(shape.size() * Float.BYTES, 64);
        filler.accept(memory);
        return manager.create(memory.asByteBuffer().order(ByteOrder.nativeOrder()), shape, DataType.FLOAT32);
    }
}
