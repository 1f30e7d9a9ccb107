package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the command does before it needs a broker. */
class KafkaOptionsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kafka://127.0.0.1/in                                          | give -o kafka://127.0.0.1:9092/TOPIC
            kafka://127.0.0.1/in -o kafka://127.0.0.1:9092/in             | another topic of the same brokers
            kafka://127.0.0.1/in -o kafka://127.0.0.1:1/out               | another topic of the same brokers
            kafka://127.0.0.1/in -o kafka://127.0.0.1/out                 | which flow records do not have
            kafka://127.0.0.1/in -o kafka://127.0.0.1/out --metrics 9464  | --metrics does not apply
            kafka://127.0.0.1/in SAMPLE                                   | a run of its own
            SAMPLE -o kafka://127.0.0.1                                   | one topic
            SAMPLE -o kafka://127.0.0.1:99999/out                         | HOST:PORT
            SAMPLE -o kafka://ann:opensesame@127.0.0.1/out                | put those in --kafka-config
            SAMPLE -o kafka://ann:opensesame@127.0.0.1/out --format csv   | put those in --kafka-config
            SAMPLE --kafka-config SAMPLE                                  | needs -o kafka://
            """)
    void refusesWhatCannotWork(String words, String cause) {
        Run run = flowtell(Stream.of(("classify " + words).split(" +"))
                .map(word -> word.equals("SAMPLE") ? testdata("sample.pcap") : word)
                .toArray());

        run.failed(2, cause);
        assertThat(run.err()).doesNotContain("opensesame");
    }

    @Test
    void ourOwnRowsAreFlowRecordsThatGiveTheSameFlows() throws IOException {
        Path model = WindowModel.write(folder.resolve("model"));
        Path rows = folder.resolve("rows.jsonl");
        flowtell("classify", "-m", model, testdata("sample.pcap"), "--at-end", "-o", rows)
                .succeeded();

        assertThat(flows(flowtell("classify", "-m", model, rows, "--at-end", "--format", "jsonl")
                        .succeeded()
                        .out()
                        .lines()))
                .hasSizeGreaterThan(200)
                .isEqualTo(flows(Files.readAllLines(rows).stream()));
    }

    /** A row does not keep ICMP's type. */
    private static List<String> flows(Stream<String> rows) {
        return rows.map(row -> row.contains("icmp") ? row.replaceFirst("\"community_id.*", "") : row)
                .sorted()
                .toList();
    }
}
