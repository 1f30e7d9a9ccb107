package io.flowtell.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class HostCountsTest {
    private final HostCounts counts = new HostCounts();

    @Test
    void isExactUpToItsCapacity() {
        for (int i = 0; i < 2 * HostCounts.CAPACITY; i++) {
            int pair = i % HostCounts.CAPACITY;
            counts.add(pair & 1, pair >> 2, pair & 2, 100, 1);
        }

        assertThat(counts.shortfall()).isZero();
        assertThat(counts.counts())
                .hasSize(HostCounts.CAPACITY)
                .allMatch(count -> count.bytes() == 200 && count.flows() == 2);
    }

    /** The first ten hosts start late, and no flow of theirs is larger than the crowd's. */
    @Test
    void findsSteadyHostsInACrowdAndLacksNoMoreThanItSays() {
        Random random = new Random(1);
        long[] truth = new long[200_000];
        for (int i = 0; i < 600_000; i++) {
            int host = i > 200_000 && i % 500 == 0 ? random.nextInt(10) : random.nextInt(truth.length);
            int bytes = 40 + random.nextInt(1500);
            truth[host] += bytes;
            counts.add(0, host, 0, bytes, 1);
        }
        long[] counted = new long[truth.length];
        counts.counts().forEach(count -> counted[(int) count.low()] += count.bytes());

        assertThat(counts.shortfall()).isBetween(1L, 4 * LongStream.of(truth).sum() / HostCounts.CAPACITY);
        assertThat(IntStream.range(0, truth.length).mapToLong(host -> truth[host] - counted[host]))
                .allMatch(lacking -> lacking >= 0 && lacking <= counts.shortfall());
        assertThat(TopHosts.of(List.of(counts)).hosts())
                .hasSize(10)
                .allMatch(host -> host.endpoint().low() < 10);
    }
}
