package io.flowtell.internal.inference;

/** Ints in the order of the floats that they stand for, so that a comparison is a subtraction. */
public final class FloatKeys {
    private FloatKeys() {}

    public static int key(float value) {
        // Adding zero turns -0.0 into 0.0.
        return flip(Float.floatToRawIntBits(value + 0.0f));
    }

    public static float value(int key) {
        return Float.intBitsToFloat(flip(key));
    }

    private static int flip(int bits) {
        return bits ^ (bits >> 31 >>> 1);
    }
}
