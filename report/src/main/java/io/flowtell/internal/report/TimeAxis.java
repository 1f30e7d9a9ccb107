package io.flowtell.internal.report;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Lays a timeline's buckets out as columns. Silences that would squeeze all the traffic into slivers are cut out. */
final class TimeAxis {
    static final int MOST_COLUMNS = 160;

    private static final int MOST_PERIODS = 12;
    private static final int MOST_TICKS = 6;
    private static final int CUT_COLUMNS = 2;

    /** A lone bucket is drawn as a column, and not as a wall. */
    private static final int LEAST_COLUMNS = 12;

    private static final long SECOND_NS = 1_000_000_000;
    private static final long MINUTE_NS = 60 * SECOND_NS;
    private static final long DAY_NS = 24 * 60 * MINUTE_NS;

    /** Time that is drawn without a cut, from its first bucket's key to its last's. */
    record Period(long firstKey, long lastKey, long firstColumn) {
        long endColumn() {
            return firstColumn + lastKey - firstKey + 1;
        }
    }

    private final Timeline timeline;
    private final List<Period> periods;

    /** Widens the timeline, which must not be empty, until it fits. */
    TimeAxis(Timeline timeline) {
        this.timeline = timeline;
        while (periodsOf(timeline).getLast().endColumn() > MOST_COLUMNS) {
            timeline.widen();
        }
        periods = periodsOf(timeline);
    }

    List<Period> periods() {
        return periods;
    }

    int columns() {
        return (int) periods.getLast().endColumn();
    }

    int columnOf(int bucket) {
        long key = timeline.key(bucket);
        Period period = periods.stream()
                .filter(candidate -> key <= candidate.lastKey)
                .findFirst()
                .orElseThrow();
        return (int) (period.firstColumn + key - period.firstKey);
    }

    /** Names times along one period, and numbers several. */
    Axis axis() {
        List<Axis.Tick> ticks = periods.size() == 1
                ? times()
                : IntStream.range(0, periods.size())
                        .mapToObj(i -> new Axis.Tick(
                                (periods.get(i).firstColumn + periods.get(i).endColumn()) / 2.0,
                                Integer.toString(i + 1)))
                        .toList();
        double margin = Math.max(0, LEAST_COLUMNS - columns()) / 2.0;
        return new Axis(-margin, columns() + margin, false, ticks);
    }

    /** When the bucket of this key starts, as exactly as the width calls for. */
    String startOf(long key) {
        long width = timeline.widthNs();
        return format(key * width, width >= DAY_NS ? "uuuu-MM-dd" : "uuuu-MM-dd " + clockPattern(width));
    }

    /** When the period starts and ends. */
    String describe(Period period) {
        return range(startOf(period.firstKey), startOf(period.lastKey + 1));
    }

    /** When the records start and end, and how long that is. */
    static String describe(Timeline timeline) {
        String pattern = "uuuu-MM-dd HH:mm:ss";
        long spanNs = timeline.lastNs() - timeline.firstNs();
        return range(format(timeline.firstNs(), pattern), format(timeline.lastNs(), pattern)) + " UTC"
                + (spanNs == 0 ? "" : " · " + Units.duration(spanNs));
    }

    /** Repeats no date. */
    private static String range(String from, String to) {
        String date = from.substring(0, from.indexOf(' ') + 1);
        return from.equals(to) ? from : from + " to " + (to.startsWith(date) ? to.substring(date.length()) : to);
    }

    private List<Axis.Tick> times() {
        long width = timeline.widthNs();
        long step = Timeline.roundWidthNs(width
                * Math.max(1, (double) Math.max(2 * LEAST_COLUMNS, columns()) / MOST_TICKS));
        long firstKey = periods.getFirst().firstKey;
        List<Axis.Tick> ticks = ticksEvery(step, firstKey);
        if (ticks.size() >= 3) {
            return ticks;
        }
        // The next round width was too wide, so take a multiple of the columns' own.
        return IntStream.iterate(0, column -> column < columns(), column -> column + Math.max(4, columns() / 4))
                .mapToObj(column -> tick(column, (firstKey + column) * width, width))
                .toList();
    }

    private List<Axis.Tick> ticksEvery(long stepNs, long firstKey) {
        long width = timeline.widthNs();
        return IntStream.rangeClosed(0, columns())
                .filter(column -> (firstKey + column) % (stepNs / width) == 0)
                .mapToObj(column -> tick(column, (firstKey + column) * width, stepNs))
                .toList();
    }

    private Axis.Tick tick(int column, long ns, long stepNs) {
        long spanNs = columns() * timeline.widthNs();
        String pattern = spanNs > 300 * DAY_NS
                ? "uuuu-MM-dd"
                : stepNs >= DAY_NS ? "d MMM" : spanNs > DAY_NS ? "d MMM HH:mm" : clockPattern(stepNs);
        return new Axis.Tick(column, format(ns, pattern));
    }

    private static String clockPattern(long stepNs) {
        return stepNs >= MINUTE_NS ? "HH:mm" : stepNs >= SECOND_NS ? "HH:mm:ss" : "HH:mm:ss.SSS";
    }

    private static String format(long ns, String pattern) {
        return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH)
                .format(Instant.EPOCH.plusNanos(ns).atOffset(ZoneOffset.UTC));
    }

    private static List<Period> periodsOf(Timeline timeline) {
        long shortestCut = shortestCut(timeline);
        List<Period> periods = new ArrayList<>();
        long firstKey = timeline.key(0);
        long column = 0;
        for (int bucket = 1; bucket < timeline.size(); bucket++) {
            if (silenceBefore(timeline, bucket) >= shortestCut) {
                periods.add(new Period(firstKey, timeline.key(bucket - 1), column));
                column = periods.getLast().endColumn() + CUT_COLUMNS;
                firstKey = timeline.key(bucket);
            }
        }
        periods.add(new Period(firstKey, timeline.key(timeline.size() - 1), column));
        return periods;
    }

    /** In buckets. Silences are cut if each lasts a minute or more, and longer than all the time that is left. */
    private static long shortestCut(Timeline timeline) {
        long[] silences = IntStream.range(1, timeline.size())
                .mapToLong(bucket -> silenceBefore(timeline, bucket))
                .sorted()
                .toArray();
        long left = timeline.key(timeline.size() - 1) - timeline.key(0) + 1;
        long shortest = Long.MAX_VALUE;
        for (int cuts = 1; cuts < MOST_PERIODS && cuts <= silences.length; cuts++) {
            long silence = silences[silences.length - cuts];
            left -= silence;
            if (silence > left && silence >= MINUTE_NS / timeline.widthNs()) {
                shortest = silence;
            }
        }
        return shortest;
    }

    private static long silenceBefore(Timeline timeline, int bucket) {
        return timeline.key(bucket) - timeline.key(bucket - 1) - 1;
    }
}
