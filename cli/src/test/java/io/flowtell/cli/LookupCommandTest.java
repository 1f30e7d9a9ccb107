package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.pipeline.VerdictFormat;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

class LookupCommandTest {
    private static final Path STATE = testdata("version1.state");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --format csv                           | 192.0.2.2 192.0.2.3 2001:db8::2
            192.0.2.1:40000 192.0.2.2:443          | 192.0.2.2
            192.0.2.2:443 192.0.2.1:40000          | 192.0.2.2
            192.0.2.1                              | 192.0.2.2 192.0.2.3
            192.0.2.1:40000 --proto UDP            | 192.0.2.3
            --proto 6                              | 192.0.2.2
            192.0.2.3 192.0.2.1                    | 192.0.2.3
            2001:db8::2                            | 2001:db8::2
            [2001:db8::2]:443 [2001:DB8:0::1]:40000 | 2001:db8::2
            """)
    void findsFlowsFromEitherEnd(String arguments, String servers) {
        assertThat(lookup(arguments).succeeded().out().lines().skip(1).map(row -> row.split(",", -1)[3]))
                .containsExactlyInAnyOrder(servers.split(" ", -1));
    }

    @Test
    void csvHasTheColumnsOfVerdictRowsAndInertLabels() {
        assertThat(lookup("192.0.2.3").out())
                .startsWith(VerdictFormat.CSV
                                .header(false, false)
                                .replace("packets,", "")
                                .replace("\n", ",open,confirmed\n")
                        + "2023-11-14T22:13:20.000000Z,192.0.2.1,40000,192.0.2.3,53,udp,\"'=a;\"\"b\"\"\",0.167,")
                .hasLineCount(2);
    }

    @Test
    void jsonHasAnObjectALine() throws IOException {
        JsonNode row =
                new ObjectMapper().readTree(lookup("192.0.2.3 --format jsonl").out());

        assertThat(row.get("label").textValue()).isEqualTo("=a;\"b\"");
        assertThat(row.get("dst_port").intValue()).isEqualTo(53);
        assertThat(row.get("confidence").doubleValue()).isEqualTo(0.167);
        assertThat(row.get("open").isBoolean()).isTrue();
        assertThat(lookup("--format jsonl").out().lines()).hasSize(3).allMatch(line -> line.matches("\\{.*}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 | 192.0.2.1:40001             | no flow in
            1 | 192.0.2.2 192.0.2.3         | no flow in
            1 | 192.0.2.2 192.0.2.2         | no flow in
            2 | localhost                   | is not an address
            2 | 443                         | is not an address
            2 | 192.0.2.256                 | is not an address
            2 | 192.0.2.1:65536             | is not an address
            2 | --proto quic                | is not a protocol
            """)
    void saysWhyItPrintsNothing(int status, String arguments, String words) {
        lookup(arguments).failed(status, words);
    }

    @Test
    void refusesOtherFilesAndCreatesNone(@TempDir Path folder) {
        flowtell("lookup", "--state", testdata("sample.pcap")).failed(1, "is not a Flowtell state file");
        flowtell("lookup", "--state", folder.resolve("absent")).failed(1, "does not exist");
        assertThat(folder).isEmptyDirectory();
    }

    private static Run lookup(String arguments) {
        return flowtell((Object[]) ("lookup\t--state\t" + STATE + "\t" + arguments.replace(' ', '\t')).split("\t", -1));
    }
}
