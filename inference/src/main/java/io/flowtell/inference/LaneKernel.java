package io.flowtell.inference;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/**
 * Scores one tree for a group of flows at once, one flow a byte lane. Every lane starts at leaf 0. For each split in
 * pre-order, the lanes that stand at its first leaf and exceed its threshold move to the first leaf of its right
 * subtree. There is no branch and no gather, and four vectors share each split's constants.
 *
 * <p>This is the only class that names the Vector API; it may be loaded only once {@link VectorWarmUp} says so.
 */
final class LaneKernel {
    private static final VectorShape SHAPE =
            VectorShape.forBitSize(Math.min(512, VectorShape.preferredShape().vectorBitSize()));
    private static final VectorSpecies<Byte> BYTES = SHAPE.withLanes(byte.class);
    private static final VectorSpecies<Integer> INTS = SHAPE.withLanes(int.class);
    private static final VectorSpecies<Float> FLOATS = SHAPE.withLanes(float.class);
    private static final int LANES = BYTES.length();
    private static final int INT_LANES = INTS.length();

    /** As many bytes as a vector has ints. */
    private static final VectorSpecies<Byte> LEAF_BYTES =
            INT_LANES == 16 ? ByteVector.SPECIES_128 : ByteVector.SPECIES_64;

    /** How many flows one call scores. */
    static final int GROUP = 4 * LANES;

    private LaneKernel() {}

    /** Leaves each flow's leaf number in {@code leaves}. Columns and leaves are {@link #GROUP} long. */
    static void findLeaves(int[] nodes, byte[][] columns, byte[] leaves) {
        ByteVector leaves0 = ByteVector.zero(BYTES);
        ByteVector leaves1 = leaves0;
        ByteVector leaves2 = leaves0;
        ByteVector leaves3 = leaves0;
        for (int node = 0; node < nodes.length; node += LanePlan.NODE_INTS) {
            byte[] column = columns[nodes[node]];
            ByteVector bin = IntVector.broadcast(INTS, nodes[node + 1]).reinterpretAsBytes();
            ByteVector first = IntVector.broadcast(INTS, nodes[node + 2]).reinterpretAsBytes();
            ByteVector right = IntVector.broadcast(INTS, nodes[node + 3]).reinterpretAsBytes();
            leaves3 =
                    leaves3.blend(right, leaves3.eq(first).and(bin.lt(ByteVector.fromArray(BYTES, column, 3 * LANES))));
            leaves2 =
                    leaves2.blend(right, leaves2.eq(first).and(bin.lt(ByteVector.fromArray(BYTES, column, 2 * LANES))));
            leaves1 = leaves1.blend(right, leaves1.eq(first).and(bin.lt(ByteVector.fromArray(BYTES, column, LANES))));
            leaves0 = leaves0.blend(right, leaves0.eq(first).and(bin.lt(ByteVector.fromArray(BYTES, column, 0))));
        }
        leaves0.intoArray(leaves, 0);
        leaves1.intoArray(leaves, LANES);
        leaves2.intoArray(leaves, 2 * LANES);
        leaves3.intoArray(leaves, 3 * LANES);
    }

    /** Adds each flow's leaf value to its score, for {@link #GROUP} scores from {@code firstRow} on. */
    static void addLeafValues(int[] values, byte[] leaves, float[] scores, int firstRow) {
        if (INT_LANES < 8) {
            // Eight permutes for four flows would cost more than looking the values up one by one.
            for (int lane = 0; lane < GROUP; lane++) {
                scores[firstRow + lane] += Float.intBitsToFloat(values[leaves[lane]]);
            }
            return;
        }
        for (int lane = 0; lane < GROUP; lane += INT_LANES) {
            IntVector leaf = (IntVector)
                    ByteVector.fromArray(LEAF_BYTES, leaves, lane).convertShape(VectorOperators.B2I, INTS, 0);
            IntVector value =
                    leaf.selectFrom(IntVector.fromArray(INTS, values, 0), IntVector.fromArray(INTS, values, INT_LANES));
            if (INT_LANES == 8) {
                IntVector upper =
                        leaf.selectFrom(IntVector.fromArray(INTS, values, 16), IntVector.fromArray(INTS, values, 24));
                value = value.blend(upper, leaf.compare(VectorOperators.GT, 15));
            }
            FloatVector.fromArray(FLOATS, scores, firstRow + lane)
                    .add(value.reinterpretAsFloats())
                    .intoArray(scores, firstRow + lane);
        }
    }
}
