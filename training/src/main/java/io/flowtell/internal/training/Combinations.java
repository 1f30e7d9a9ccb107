package io.flowtell.internal.training;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * Finds the subsets with the highest sums without listing them all. With the items in falling order, the best subset is the
 * first few, and every other comes from one at least as good by swapping an item for the next. So a heap of those neighbours
 * yields the subsets in order, and looks at no more than size × count of them.
 */
final class Combinations {
    private record Subset(BitSet ranks, double sum) {}

    private static final Comparator<Subset> BEST_FIRST = Comparator.comparingDouble(Subset::sum)
            .reversed()
            .thenComparing(subset -> subset.ranks.stream().toArray(), Arrays::compare);

    private Combinations() {}

    /** The best subsets of one size, best first; fewer than the count if there are no more. */
    static <T> List<List<T>> best(List<T> items, ToDoubleFunction<T> value, int size, int count) {
        List<T> ranked = items.stream()
                .sorted(Comparator.comparingDouble(value).reversed())
                .toList();
        double[] values = ranked.stream().mapToDouble(value).toArray();
        Queue<Subset> frontier = new PriorityQueue<>(BEST_FIRST);
        if (size <= values.length) {
            BitSet first = new BitSet();
            first.set(0, size);
            frontier.add(subset(first, values));
        }
        Set<BitSet> seen = new HashSet<>();
        List<List<T>> best = new ArrayList<>();
        while (best.size() < count && !frontier.isEmpty()) {
            BitSet ranks = frontier.remove().ranks;
            best.add(ranks.stream().mapToObj(ranked::get).toList());
            ranks.stream()
                    .filter(rank -> rank + 1 < values.length && !ranks.get(rank + 1))
                    .mapToObj(rank -> swappedForNext(ranks, rank))
                    .filter(seen::add)
                    .forEach(neighbour -> frontier.add(subset(neighbour, values)));
        }
        return best;
    }

    private static BitSet swappedForNext(BitSet ranks, int rank) {
        BitSet swapped = (BitSet) ranks.clone();
        swapped.flip(rank, rank + 2);
        return swapped;
    }

    private static Subset subset(BitSet ranks, double[] values) {
        return new Subset(
                ranks, ranks.stream().mapToDouble(rank -> values[rank]).sum());
    }
}
