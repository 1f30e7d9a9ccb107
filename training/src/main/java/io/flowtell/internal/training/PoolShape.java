package io.flowtell.internal.training;

import io.flowtell.internal.encoder.Field;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Which combinations of fields a pool tries.
 *
 * @param sizes numbers of fields
 * @param combinations how many of each size; with 0 the pool is the full classifier alone
 */
public record PoolShape(List<Integer> sizes, int combinations) {
    /** The most that sizes times combinations may be, since each one is fitted on every fold. */
    public static final int MAX_COMBINATIONS = 500;

    private static final PoolShape USUAL = new PoolShape(List.of(1, 2, 4), 2);

    private static final PoolShape ACDC =
            new PoolShape(IntStream.rangeClosed(1, 9).boxed().toList(), 10);

    /** Throws {@link IllegalArgumentException}, with a message for the user, if a number is out of range */
    public PoolShape {
        sizes = sizes.stream().distinct().sorted().toList();
        int fields = Field.values().length;
        if (sizes.isEmpty() || sizes.getFirst() < 1 || sizes.getLast() > fields) {
            throw new IllegalArgumentException("sizes must be from 1 to " + fields + " fields");
        }
        if (combinations < 0 || (long) combinations * sizes.size() > MAX_COMBINATIONS) {
            throw new IllegalArgumentException("sizes times combinations must be from 0 to " + MAX_COMBINATIONS
                    + ", not " + sizes.size() + " x " + combinations);
        }
    }

    /** The AC-DC paper's 9 × 10 for its fields, and otherwise a few. */
    public static PoolShape defaultFor(List<FeatureSet> sets) {
        return sets.stream().allMatch(FeatureSet::isAcdc) ? ACDC : USUAL;
    }
}
