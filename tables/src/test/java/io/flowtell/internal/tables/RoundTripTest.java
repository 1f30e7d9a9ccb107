package io.flowtell.internal.tables;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RoundTripTest {
    record Row(float first, float second, String label) {}

    @Provide
    Arbitrary<List<Row>> tables() {
        Arbitrary<Float> values = Arbitraries.oneOf(
                Arbitraries.integers().map(Float::intBitsToFloat).filter(Float::isFinite),
                Arbitraries.integers().between(-99_999, 99_999).map(thousandths -> thousandths / 1000f),
                Arbitraries.just(0f));
        Arbitrary<String> labels = Arbitraries.strings()
                .withChars("ab ,;|\"'\\%{}#\u00E9\u65E5")
                .ofMaxLength(6)
                .map(text -> "x" + text + "y");
        return Combinators.combine(values, values, labels)
                .as(Row::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(20);
    }

    @Property(tries = 100, seed = "1")
    void csv(@ForAll("tables") List<Row> rows, @ForAll boolean european) throws IOException {
        String between = european ? ";" : ",";
        check(
                ".csv",
                String.join(between, "a", "b", "label"),
                rows,
                row -> (row.first + between + row.second).replace('.', european ? ',' : '.')
                        + between
                        + '"'
                        + row.label.replace("\"", "\"\"")
                        + '"');
    }

    @Property(tries = 100, seed = "2")
    void arff(@ForAll("tables") List<Row> rows, @ForAll boolean sparse) throws IOException {
        check(
                ".arff",
                "@relation r\n@attribute a real\n@attribute b real\n@attribute class string\n@data",
                rows,
                row -> {
                    String label = "'" + row.label.replace("\\", "\\\\").replace("'", "\\'") + "'";
                    return sparse
                            ? "{" + sparse(0, row.first) + sparse(1, row.second) + "2 " + label + "}"
                            : row.first + "," + row.second + "," + label;
                });
    }

    private static String sparse(int column, float value) {
        return Float.compare(value, 0) == 0 ? "" : column + " " + value + ",";
    }

    private static void check(String extension, String header, List<Row> rows, Function<Row, String> writer)
            throws IOException {
        Path file = Files.createTempFile("round-trip", extension);
        try {
            Files.write(
                    file,
                    Stream.concat(Stream.of(header), rows.stream().map(writer)).toList());
            assertThat(FeatureTableTest.rows(file))
                    .isEqualTo(rows.stream()
                            .map(row -> row.first + " " + row.second + " " + row.label)
                            .toList());
        } finally {
            Files.delete(file);
        }
    }
}
