package io.flowtell.internal.training;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.encoder.ClientWindows;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.tables.FeatureTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableWindowsTest {
    @ParameterizedTest
    @CsvSource({"100, 0", "10000, 1"})
    void aTableThatOutgrowsItsMemoryLosesNoRowAndSaysSo(int rows, int warned, @TempDir Path folder) throws IOException {
        StringBuilder text = new StringBuilder("ts,src_ip,dst_ip,x,label\n");
        for (int row = rows; row > 0; row--) {
            text.append(Instant.ofEpochSecond(1_700_000_000L + row)).append(",10.0.0.1,10.0.0.2,1,a\n");
        }
        List<Feature> columns = Feature.window(List.of(Feature.ofStatistic("x")), 3);
        List<String> labels = new ArrayList<>();
        List<String> warnings = new ArrayList<>();

        try (FeatureTable table = FeatureTable.open(Files.writeString(folder.resolve("t.csv"), text));
                TableWindows windows = new TableWindows(
                        columns, false, ClientWindows.LEAST_BYTES, 0, (_, label, _, _) -> labels.add(label))) {
            while (table.next()) {
                windows.add(table, FlowFacts.ofRow(table.endpoints(), table.line(), false, 0), new float[] {1});
            }
            windows.finish(new Progress() {
                @Override
                public void onWarning(String message) {
                    warnings.add(message);
                }
            });
        }

        assertThat(labels).hasSize(rows);
        assertThat(warnings).hasSize(warned).allMatch(line -> line.contains("histories were full"));
    }
}
