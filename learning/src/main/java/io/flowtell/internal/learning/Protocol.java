package io.flowtell.internal.learning;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a learner is tried on a stream.
 *
 * @param intervals into how many the stream is cut
 * @param window the intervals that a point of a curve is scored over
 * @param trainShare the first part of each interval, which is learnt, while the rest is only tested; null to test every row and then learn it
 */
public record Protocol(int intervals, int window, @Nullable Double trainShare) {
    public static final Protocol DEFAULT = new Protocol(100, 10, null);

    private static final int LEAST_INTERVALS = 4;
    private static final int MOST_INTERVALS = 1000;

    public Protocol {
        if (intervals < LEAST_INTERVALS || intervals > MOST_INTERVALS) {
            throw new IllegalArgumentException(
                    "the number of intervals must be from " + LEAST_INTERVALS + " to " + MOST_INTERVALS);
        }
        if (window < 1) {
            throw new IllegalArgumentException("the window must be 1 interval or more");
        }
        if (trainShare != null && !(trainShare > 0 && trainShare < 1)) {
            throw new IllegalArgumentException("the training share lies between 0 and 1, such as 0.5 for half");
        }
    }

    public boolean testsThenTrains() {
        return trainShare == null;
    }

    /** For people. */
    public String describe() {
        return trainShare == null
                ? "each row is tested and then learnt"
                : String.format(
                        Locale.ROOT,
                        "the first %.3g%% of each interval is learnt and the rest only tested",
                        100 * trainShare);
    }

    /** How many of an interval's rows are learnt. Where it can, it leaves both parts a row. */
    long learntOf(long rows) {
        return trainShare == null ? rows : Math.clamp(Math.round(trainShare * rows), 1, Math.max(1, rows - 1));
    }
}
