package io.flowtell.internal.inference;

/**
 * A few points that stand for one class's training flows, each with how far its flows lie from it along every axis. Immutable.
 *
 * <p>Distance along an axis is the logarithm of the difference, since sizes repeat to the byte: missing one by 3 bytes says
 * nearly as much as missing it by 30.
 */
public final class Prototypes {
    public static final int MAX_POINTS = 32;

    private static final int ONE_BITS = Float.floatToRawIntBits(1);

    /** What the bits of a float rise by when it doubles. */
    private static final float BITS_PER_OCTAVE = 1 << 23;

    private final int axes;
    private final float[] points;
    private final float[] spreads;

    /**
     * Both arrays go point by point, and the commonest point should come first.
     *
     * @throws IllegalArgumentException if there are none or too many, or a number is out of range
     */
    public Prototypes(int axes, float[] points, float[] spreads) {
        this.axes = axes;
        this.points = points.clone();
        this.spreads = spreads.clone();
        boolean valid = axes > 0
                && points.length > 0
                && points.length % axes == 0
                && points.length / axes <= MAX_POINTS
                && spreads.length == points.length;
        for (int i = 0; valid && i < points.length; i++) {
            valid = Float.isFinite(points[i]) && Float.isFinite(spreads[i]) && spreads[i] > 0;
        }
        if (!valid) {
            throw new IllegalArgumentException("a class's prototypes are out of range");
        }
    }

    /** log2(1 + |a - b|), exact at powers of two and straight between them. */
    public static float distance(float a, float b) {
        return (float) rise(a, b) / BITS_PER_OCTAVE;
    }

    /** The distances to the nearest point, each in units of that point's spread, summed. */
    public float strangeness(float[] position) {
        int nearest = 0;
        long least = Long.MAX_VALUE;
        for (int point = 0; point < points.length; point += axes) {
            long sum = 0;
            for (int axis = 0; axis < axes; axis++) {
                sum += rise(position[axis], points[point + axis]);
            }
            if (sum == 0) {
                return 0;
            }
            nearest = sum < least ? point : nearest;
            least = Math.min(sum, least);
        }
        float strangeness = 0;
        for (int axis = 0; axis < axes; axis++) {
            strangeness += distance(position[axis], points[nearest + axis]) / spreads[nearest + axis];
        }
        return strangeness;
    }

    int axes() {
        return axes;
    }

    float[] points() {
        return points.clone();
    }

    float[] spreads() {
        return spreads.clone();
    }

    private static int rise(float a, float b) {
        return Float.floatToRawIntBits(1 + Math.abs(a - b)) - ONE_BITS;
    }
}
