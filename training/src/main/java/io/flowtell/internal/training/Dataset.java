package io.flowtell.internal.training;

import io.flowtell.internal.encoder.Feature;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Labelled flows as a table.
 *
 * @param columns what each of {@link Example#value}'s columns is
 * @param examples in {@link Example#ORDER}, but for padded copies
 */
record Dataset(List<String> labels, List<Feature> columns, List<Example> examples) {
    int size() {
        return examples.size();
    }

    /** How many flows the examples stand for. */
    long weight() {
        return examples.stream().mapToLong(Example::weight).sum();
    }

    boolean isSample() {
        return weight() > size();
    }

    float[] weights() {
        float[] weights = new float[size()];
        for (int row = 0; row < weights.length; row++) {
            weights[row] = (float) examples.get(row).weight();
        }
        return weights;
    }

    /** The examples at the positions that pass. */
    Dataset rows(IntPredicate position) {
        return new Dataset(
                labels,
                columns,
                IntStream.range(0, size())
                        .filter(position)
                        .mapToObj(examples::get)
                        .toList());
    }

    List<List<Example>> byLabel() {
        List<List<Example>> byLabel = new ArrayList<>();
        labels.forEach(_ -> byLabel.add(new ArrayList<>()));
        examples.forEach(example -> byLabel.get(example.label()).add(example));
        return byLabel;
    }

    Dataset withoutUnusedLabels() {
        List<Integer> used = examples.stream()
                .map(example -> example.label())
                .distinct()
                .sorted()
                .toList();
        if (used.size() == labels.size()) {
            return this;
        }
        return new Dataset(
                used.stream().map(labels::get).toList(),
                columns,
                examples.stream()
                        .map(example -> example.withLabel(used.indexOf(example.label())))
                        .toList());
    }

    /** The columns of those features that take more than one value here. The others could teach nothing. */
    int[] varyingColumns(List<Feature> features) {
        Set<Feature> wanted = new HashSet<>(features);
        Example first = examples.getFirst();
        return IntStream.range(0, columns.size())
                .filter(column -> wanted.contains(columns.get(column)))
                .filter(column -> examples.stream().anyMatch(other -> other.value(column) != first.value(column)))
                .toArray();
    }

    /** These columns, row after row. */
    float[] matrix(int[] selected) {
        float[] matrix = new float[Math.multiplyExact(size(), selected.length)];
        int at = 0;
        for (Example example : examples) {
            for (int column : selected) {
                matrix[at++] = example.value(column);
            }
        }
        return matrix;
    }
}
