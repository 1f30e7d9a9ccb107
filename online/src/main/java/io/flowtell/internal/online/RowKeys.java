package io.flowtell.internal.online;

import io.flowtell.internal.inference.FloatKeys;

/** A row as trees read it: ints in the order of its values. NaN counts as negative infinity, and so goes left at every split. */
final class RowKeys {
    static final int LEAST = FloatKeys.key(Float.NEGATIVE_INFINITY);
    static final int MOST = FloatKeys.key(Float.POSITIVE_INFINITY);

    private final int[] keys;

    RowKeys(int features) {
        keys = new int[features];
    }

    /** Valid until the next call. */
    int[] of(float[] row) {
        for (int feature = 0; feature < keys.length; feature++) {
            keys[feature] = Float.isNaN(row[feature]) ? LEAST : FloatKeys.key(row[feature]);
        }
        return keys;
    }

    /** A threshold that the lower key does not exceed and the higher does: halfway between their values if there is such a place. */
    static int between(int lower, int higher) {
        float middle = FloatKeys.value(lower) / 2 + FloatKeys.value(higher) / 2;
        return Float.isFinite(middle) && FloatKeys.key(middle) < higher
                ? Math.max(lower, FloatKeys.key(middle))
                : lower;
    }
}
