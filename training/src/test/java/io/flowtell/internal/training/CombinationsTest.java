package io.flowtell.internal.training;

import static io.flowtell.internal.encoder.Field.*;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.encoder.Field;
import io.flowtell.internal.inference.Validation.Importance;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class CombinationsTest {
    /** Table 5 of the AC-DC paper, in order of importance. */
    private static final List<Importance> PAPER = List.of(
            new Importance(IPV4_TTL, 0.121000),
            new Importance(TCP_OPT, 0.107000),
            new Importance(IPV4_DFBIT, 0.048111),
            new Importance(TCP_DOFF, 0.032667),
            new Importance(TCP_WSIZE, 0.028556),
            new Importance(TCP_FIN, 0.017778),
            new Importance(IPV4_CKSUM, 0.009889),
            new Importance(TCP_ACKF, 0.008111),
            new Importance(UDP_LEN, 0.007778),
            new Importance(TCP_CKSUM, 0.007000),
            new Importance(UDP_CKSUM, 0.005222),
            new Importance(IPV4_TL, 0.003444),
            new Importance(IPV4_TOS, 0.002333),
            new Importance(IPV4_PROTO, 0.002222),
            new Importance(TCP_SEQ, 0.001444),
            new Importance(TCP_PSH, 0.001333),
            new Importance(TCP_ACKN, 0.000333),
            new Importance(TCP_RST, 0.000111));

    @Property(tries = 300, seed = "1")
    void agreesWithListingThemAll(
            @ForAll @Size(max = 10) List<@IntRange(min = -9, max = 9) Integer> values,
            @ForAll @IntRange(min = 1, max = 11) int size,
            @ForAll @IntRange(max = 40) int count) {
        List<Integer> items = IntStream.range(0, values.size()).boxed().toList();
        List<Integer> bestSums = IntStream.range(0, 1 << values.size())
                .filter(mask -> Integer.bitCount(mask) == size)
                .mapToObj(mask -> items.stream()
                        .mapToInt(item -> (mask >> item & 1) * values.get(item))
                        .sum())
                .sorted(Comparator.reverseOrder())
                .limit(count)
                .toList();

        List<List<Integer>> best = Combinations.best(items, values::get, size, count);

        assertThat(best.stream()
                        .map(subset -> subset.stream().mapToInt(values::get).sum()))
                .containsExactlyElementsOf(bestSums);
        assertThat(best.stream().map(Set::copyOf)).doesNotHaveDuplicates().allMatch(subset -> subset.size() == size);
    }

    @Test
    void findsTheBestOfMoreSubsetsThanCouldBeListed() {
        List<Integer> items = IntStream.range(0, 200).boxed().toList();

        assertThat(Combinations.best(items, item -> -item, 100, 2).getLast()).endsWith(97, 98, 100);
    }

    @Test
    void ranksThePapersFieldsAsItDoes() {
        assertThat(best(1, 7).stream().map(List::getFirst))
                .containsExactly(IPV4_DFBIT, TCP_FIN, IPV4_TTL, TCP_DOFF, TCP_ACKF, TCP_WSIZE, TCP_PSH);
    }

    @Test
    void findsTheClassifiersOfThePapersTableSix() {
        assertThat(best(2, 10)).contains(List.of(IPV4_DFBIT, IPV4_TTL));
        assertThat(best(3, 10))
                .startsWith(List.of(IPV4_DFBIT, TCP_FIN, IPV4_TTL))
                .contains(List.of(IPV4_DFBIT, TCP_FIN, TCP_WSIZE));
        assertThat(best(4, 4))
                .containsExactly(
                        List.of(IPV4_DFBIT, TCP_FIN, IPV4_TTL, TCP_DOFF),
                        List.of(IPV4_DFBIT, TCP_FIN, IPV4_TTL, TCP_ACKF),
                        List.of(IPV4_DFBIT, TCP_FIN, IPV4_TTL, TCP_WSIZE),
                        List.of(IPV4_DFBIT, TCP_FIN, IPV4_TTL, TCP_PSH));
        assertThat(best(6, 10)).contains(List.of(IPV4_DFBIT, TCP_FIN, IPV4_TTL, TCP_DOFF, TCP_ACKF, UDP_CKSUM));
    }

    private static List<List<Field>> best(int size, int count) {
        return Combinations.best(PAPER, Importance::perBit, size, count).stream()
                .map(subset -> subset.stream().map(Importance::field).toList())
                .toList();
    }
}
