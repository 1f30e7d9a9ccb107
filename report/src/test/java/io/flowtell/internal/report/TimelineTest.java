package io.flowtell.internal.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class TimelineTest {
    private static final long MS = 1_000_000;
    private static final long YEAR = Duration.ofDays(365).toNanos();

    private record Span(int label, long start, long end, long bytes) {
        double bytesWithin(long from, long to) {
            if (start == end) {
                return from <= start && start < to ? (double) bytes : 0;
            }
            return (double) bytes * Math.max(0, Math.min(end, to) - Math.max(start, from)) / (end - start);
        }
    }

    @Property(tries = 60, seed = "1")
    void everyBucketHoldsWhatOverlapsItInAnyOrderOnAnyWorker(
            @ForAll long seed, @ForAll @IntRange(min = 20, max = 60) int bits) {
        Random random = new Random(seed);
        List<Timeline> workers = List.of(new Timeline(), new Timeline());
        List<Span> spans = new ArrayList<>();
        for (int i = 0; i < 1500; i++) {
            long start = random.nextLong(1L << bits);
            Span span = new Span(
                    random.nextInt(3),
                    start,
                    start + random.nextLong(1L << random.nextInt(bits - 5)),
                    random.nextInt(100_000));
            spans.add(span);
            workers.get(i % 50 == 0 ? 0 : 1).add(span.label, span.start, span.end, span.bytes, 1);
        }
        Timeline all = new Timeline();
        workers.forEach(all::addAll);

        assertThat(new TimeAxis(all).columns()).isBetween(1, TimeAxis.MOST_COLUMNS);
        List<Span> ofLabel = spans.stream().filter(span -> span.label == 2).toList();
        double bytes = 0;
        for (int bucket = 0; bucket < all.size(); bucket++) {
            long from = all.key(bucket) * all.widthNs();
            long to = from + all.widthNs();
            assertThat(all.bytes(2, bucket))
                    .isCloseTo(
                            ofLabel.stream()
                                    .mapToDouble(span -> span.bytesWithin(from, to))
                                    .sum(),
                            within(0.01));
            assertThat(all.flows(2, bucket)).isEqualTo((double) ofLabel.stream()
                    .filter(span -> from <= span.start && span.start < to)
                    .count());
            bytes += all.bytes(2, bucket);
        }
        assertThat(bytes).isCloseTo(ofLabel.stream().mapToDouble(Span::bytes).sum(), within(0.1));
    }

    @Test
    void capturesYearsApartKeepTheirDetail() {
        Timeline timeline = new Timeline();
        for (long year : new long[] {50, 0, 40}) {
            timeline.add(0, year * YEAR, year * YEAR + 29_999 * MS, 3000, 1);
        }
        TimeAxis axis = new TimeAxis(timeline);

        assertThat(timeline.widthNs()).isEqualTo(1000 * MS);
        assertThat(axis.periods())
                .map(period -> axis.startOf(period.firstKey()))
                .containsExactly("1970-01-01 00:00:00", "2009-12-22 00:00:00", "2019-12-20 00:00:00");
    }

    @Test
    void regularPausesAreNotCut() {
        Timeline timeline = new Timeline();
        for (long hour = 0; hour < 24; hour++) {
            timeline.add(0, hour * 3_600_000 * MS, hour * 3_600_000 * MS, 100, 1);
        }
        TimeAxis axis = new TimeAxis(timeline);

        assertThat(axis.periods()).hasSize(1);
        assertThat(axis.axis().ticks()).map(Axis.Tick::text).containsExactly("00:00", "06:00", "12:00", "18:00");
    }
}
