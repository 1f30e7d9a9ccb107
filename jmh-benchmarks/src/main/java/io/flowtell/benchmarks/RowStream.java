package io.flowtell.benchmarks;

import static java.util.Objects.requireNonNull;

import io.flowtell.internal.tables.FeatureTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Labelled rows in memory, in the order in which a learner meets them.
 *
 * @param labels numbered from 0, as they first appear
 */
record RowStream(String name, List<float[]> rows, List<Integer> labels) {
    private static final long SHUFFLE_SEED = 1;

    static RowStream ofTable(String name, Path table) throws IOException {
        return read(name, table, UnaryOperator.identity());
    }

    /**
     * CICFlowMeter's columns, without addresses, ports and times, of every capture below a folder. A capture's flows stay
     * together, and its own folder names their label.
     */
    static RowStream ofShuffledCaptures(String name, Path folder, Workspace workspace)
            throws IOException, InterruptedException {
        List<Path> captures;
        try (Stream<Path> files = Files.walk(folder)) {
            captures = new ArrayList<>(files.filter(file -> file.toString().endsWith(".pcap"))
                    .sorted()
                    .toList());
        }
        Collections.shuffle(captures, new Random(SHUFFLE_SEED));
        // Label folders are read by name, so one for each capture gives the order.
        Path places = workspace.file(name + "-" + captures.size() + "-shuffled");
        Map<String, String> labelOfPlace = new HashMap<>();
        for (Path capture : captures) {
            String place = String.format(Locale.ROOT, "place%06d", labelOfPlace.size());
            labelOfPlace.put(place, capture.getName(capture.getNameCount() - 2).toString());
            Files.copy(
                    capture,
                    Files.createDirectories(places.resolve(place)).resolve("capture.pcap"),
                    java.nio.file.StandardCopyOption.REPLACE_EXISTING);
        }
        Path table = workspace.file(name + ".csv");
        workspace
                .flowtell()
                .with("features", "--set", "cic", places, "-o", table)
                .run();
        return read(name, table, place -> requireNonNull(labelOfPlace.get(place)));
    }

    int features() {
        return rows.getFirst().length;
    }

    int labelCount() {
        return Collections.max(labels) + 1;
    }

    private static RowStream read(String name, Path file, UnaryOperator<String> labelOfCell) throws IOException {
        List<float[]> rows = new ArrayList<>();
        List<Integer> labels = new ArrayList<>();
        Map<String, Integer> numbers = new HashMap<>();
        try (FeatureTable table = FeatureTable.open(file)) {
            int[] columns = table.columnsOf(table.defaultFeatureIds());
            while (table.next()) {
                float[] row = new float[columns.length];
                for (int feature = 0; feature < row.length; feature++) {
                    row[feature] = table.value(columns[feature]);
                }
                rows.add(row);
                labels.add(numbers.computeIfAbsent(labelOfCell.apply(table.label()), _ -> numbers.size()));
            }
        }
        return new RowStream(name, rows, labels);
    }
}
