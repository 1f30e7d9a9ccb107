package io.flowtell.internal.learning;

import static java.util.Objects.requireNonNullElse;

import io.flowtell.internal.training.ConfusionMatrix;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.agrona.collections.Long2LongHashMap;
import org.jspecify.annotations.Nullable;

/** Counts answers by the numbers of their true and given labels. Unlike a {@link ConfusionMatrix}, it is sparse and can be added up. */
final class Tally {
    /** Numbers the labels of the tallies that are added up together; letter case does not count. */
    static final class Labels {
        /** Server names have no end. Those past so many are scored as one. */
        private static final int MOST = 512;

        private static final int NONE = 0;
        private static final int FURTHER = 1;

        private final List<String> names = new ArrayList<>(List.of("(none)", "(further labels)"));
        private final Map<String, Integer> numbers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

        int numberOf(String name) {
            Integer number = numbers.get(name);
            if (number != null || names.size() == MOST) {
                return requireNonNullElse(number, FURTHER);
            }
            numbers.put(name, names.size());
            names.add(name);
            return names.size() - 1;
        }
    }

    private final Labels labels;
    private final Long2LongHashMap counts = new Long2LongHashMap(0);

    Tally(Labels labels) {
        this.labels = labels;
    }

    /** @param given null for no answer */
    void add(String actual, @Nullable String given) {
        int truth = labels.numberOf(actual);
        int answer = actual.equalsIgnoreCase(given) ? truth : wrongAnswer(truth, given);
        add((long) truth * Labels.MOST + answer, 1);
    }

    void addAll(Tally other) {
        other.counts.forEachLong(this::add);
    }

    /** Takes back a tally that was added. */
    void removeAll(Tally other) {
        other.counts.forEachLong((cell, count) -> add(cell, -count));
    }

    ConfusionMatrix matrix() {
        ConfusionMatrix matrix = new ConfusionMatrix(labels.names);
        counts.forEachLong((cell, count) -> matrix.add((int) (cell / Labels.MOST), (int) (cell % Labels.MOST), count));
        return matrix;
    }

    /** It stays wrong even if both labels share a number. */
    private int wrongAnswer(int truth, @Nullable String given) {
        int answer = given == null ? Labels.NONE : labels.numberOf(given);
        return answer == truth ? Labels.NONE : answer;
    }

    private void add(long cell, long count) {
        long sum = counts.get(cell) + count;
        if (sum == 0) {
            counts.remove(cell);
        } else {
            counts.put(cell, sum);
        }
    }
}
