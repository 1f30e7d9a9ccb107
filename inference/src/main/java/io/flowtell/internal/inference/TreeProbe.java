package io.flowtell.internal.inference;

import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Exercises {@link VectorKernel} once, and says whether it ran as compiled code. */
final class TreeProbe implements BooleanSupplier {
    /** Compiled, a probe takes under a microsecond; with any step uncompiled, several. */
    private static final long COMPILED_NS = 3_000;

    private final LaneKernel kernel = new VectorKernel();
    private final float[] scores = new float[kernel.groupSize()];
    private final TreeBundle small = new TreeBundle(List.of(), _ -> TreeBundle.NEVER);
    private final TreeBundle large;

    TreeProbe() {
        Tree.Split[] chain = new Tree.Split[TreeBundle.MAX_LEAVES - 1];
        Arrays.fill(chain, new Tree.Split(0, 0, MissingRule.NAN_LEFT, 1));
        Tree tree = new Tree(0, List.of(chain), new float[TreeBundle.MAX_LEAVES]);
        large = new TreeBundle(List.of(tree, tree), _ -> TreeBundle.NEVER);
        kernel.beginGroup(new long[(TreeBundle.NEVER + 1) * kernel.words()]);
    }

    @Override
    public boolean getAsBoolean() {
        // Code compiled without having seen a small group would be thrown away at the first.
        kernel.addTrees(small, scores, 0, 1);
        long startNs = System.nanoTime();
        kernel.addTrees(large, scores, 0, scores.length);
        return System.nanoTime() - startNs < COMPILED_NS;
    }
}
