package io.flowtell.internal.encoder;

import static io.flowtell.internal.encoder.Quotients.ratio;
import static org.agrona.UnsafeApi.getDouble;
import static org.agrona.UnsafeApi.getInt;
import static org.agrona.UnsafeApi.getLong;
import static org.agrona.UnsafeApi.putDouble;
import static org.agrona.UnsafeApi.putInt;
import static org.agrona.UnsafeApi.putLong;

/**
 * The summary of some whole numbers from 0 up, at an off-heap address. All zeros is an empty one, whose every measure is 0.
 *
 * <pre>
 * 0 count   4 the first   8 sum   16 sum of the squared distances from the first
 * 24 the greatest   28 how far the least is below the greatest int
 * </pre>
 *
 * <p>Plain squares would drown the microseconds by which a timer's long gaps differ.
 */
final class Series {
    static final int BYTES = 32;

    private static final int FIRST = 4;
    private static final int SUM = 8;
    private static final int SQUARES = 16;
    private static final int GREATEST = 24;
    private static final int LEAST = 28;

    private Series() {}

    static void add(long series, long value) {
        int bounded = (int) Math.min(value, Integer.MAX_VALUE);
        int count = getInt(series);
        int first = count == 0 ? bounded : getInt(series + FIRST);
        double distance = (double) (value - first);
        putInt(series, count + 1);
        putInt(series + FIRST, first);
        putLong(series + SUM, sum(series) + value);
        putDouble(series + SQUARES, getDouble(series + SQUARES) + distance * distance);
        putInt(series + GREATEST, Math.max(max(series), bounded));
        putInt(series + LEAST, Math.max(getInt(series + LEAST), Integer.MAX_VALUE - bounded));
    }

    static long sum(long series) {
        return getLong(series + SUM);
    }

    static int max(long series) {
        return getInt(series + GREATEST);
    }

    static int min(long series) {
        return min(series, series);
    }

    /** Of both together. */
    static int min(long series, long other) {
        int below = Math.max(getInt(series + LEAST), getInt(other + LEAST));
        return count(series) + count(other) == 0 ? 0 : Integer.MAX_VALUE - below;
    }

    static double mean(long series) {
        return ratio((double) sum(series), (double) count(series));
    }

    /** The sample deviation. */
    static double deviation(long series) {
        return count(series) < 2 ? 0 : Math.sqrt(scatter(series) / (double) (count(series) - 1));
    }

    /** The sample variance of both together. */
    static double variance(long series, long other) {
        double count = (double) (count(series) + count(other));
        double distance = mean(series) - mean(other);
        double between = ratio(distance * distance * (double) count(series) * (double) count(other), count);
        return ratio(scatter(series) + scatter(other) + between, count - 1);
    }

    /** The sum of the squared distances from the mean. */
    private static double scatter(long series) {
        double distances = (double) (sum(series) - count(series) * getInt(series + FIRST));
        return Math.max(0, getDouble(series + SQUARES) - distances * ratio(distances, (double) count(series)));
    }

    private static long count(long series) {
        return Integer.toUnsignedLong(getInt(series));
    }
}
