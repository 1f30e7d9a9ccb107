package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Namespaces;
import io.flowtell.internal.capture.TestData;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.MissingRule;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import io.flowtell.internal.inference.Tree;
import io.flowtell.internal.inference.TreeEnsemble;
import io.flowtell.internal.inference.Validation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClassifyTablesTest {
    @TempDir
    Path folder;

    @Test
    void writesRowsInOrderWithNothingForWhatTheyLack() throws IOException {
        Path model = model("weight");
        Path bare = write("bare.csv", "other,weight\n" + "1,5\n1,500\n1,\n".repeat(200));
        Path full = write("full.arff", """
                @attribute ts string
                @attribute src_ip string
                @attribute dst_ip string
                @attribute dst_port numeric
                @attribute proto {tcp,udp}
                @attribute Weight numeric
                @data
                '2024-01-31 09:30',2001:db8::9,2001:db8::1,443,tcp,101
                """);
        Run run =
                flowtell("classify", "-m", model, bare, full, "--format", "csv").succeeded();
        List<String> rows = run.out().lines().skip(1).toList();
        assertThat(rows.subList(0, 600))
                .isEqualTo(",,,,,,small,0.731,0,one\n,,,,,,large,0.881,0,one\n,,,,,,small,0.731,0,one\n"
                        .repeat(200)
                        .lines()
                        .toList());
        assertThat(rows.getLast())
                .startsWith("2024-01-31T09:30:00")
                .endsWith(",2001:db8::9,,2001:db8::1,443,tcp,large,0.881,0,one");
        assertThat(run.err())
                .contains("taken as missing: 200 (first on line 4: weight)")
                .hasLineCount(1);
        assertThat(flowtell("classify", "-m", model, bare, "--format", "jsonl").out())
                .startsWith(
                        "{\"ts\":null,\"src_ip\":null,\"src_port\":null,\"dst_ip\":null,\"dst_port\":null,\"proto\":null,\"label\":\"small\",");
    }

    @Test
    void addsUpTotalsStatisticsAndAPage() throws IOException {
        Path table =
                write("t.csv", "weight,src_packets,src_bytes,dst_packets,dst_bytes\n5,1,40,1,60\n500,2,100,3,200\n");
        Path stats = folder.resolve("stats.json");
        Path page = folder.resolve("page.html");
        Run run = flowtell("classify", "-m", model("weight"), table, "--stats", stats, "--html", page)
                .succeeded();
        assertThat(run.out()).containsPattern("large +1 +5 +300 +75.0%");
        assertThat(stats).content().contains("\"packets\" : 7", "\"verdicts\" : 2");
        assertThat(page).content().contains("large").doesNotContain("1970", "0.0.0.0", "NaN");
    }

    @Test
    void readsAFolderOfTablesAndCountsWhatItPassesOver() throws IOException {
        Path days = Files.createDirectory(folder.resolve("days"));
        write("days/2.csv", "tx_bytes,n\n5,1\ntx_bytes,n\n,1\n");
        write("days/10.csv", "tx_bytes,n\n,1\n500,1\n");
        write("days/README", "Two days");
        Path model = model("tx_bytes");
        Path stats = folder.resolve("stats.json");

        Run run = flowtell("classify", "-m", model, days, "--format", "csv", "--stats", stats)
                .succeeded();

        assertThat(run.out().lines().skip(1).map(row -> row.split(",", -1)[6]))
                .containsExactly("small", "small", "small", "large");
        assertThat(stats).content().contains("\"missing_value\" : 2", "\"repeated_header\" : 1");

        Path capture = Files.copy(TestData.testdata("sample.pcap"), days.resolve("sample.pcap"));
        assertThat(flowtell("classify", "-m", model, days).out())
                .isEqualTo(
                        flowtell("classify", "-m", model, capture).succeeded().out());

        String header = "ts,td,sa,da,sp,dp,pr,ipkt,ibyt\n";
        Path nfdump = write("n.csv", header + "2024-01-31 09:30:00,0,192.0.2.1,192.0.2.2,4000,53,UDP,1,60\n" + header);
        flowtell("classify", "-m", model, nfdump, "--stats", stats).succeeded();
        assertThat(stats).content().contains("\"repeated_header\" : 1").doesNotContain("missing_value");
    }

    @Test
    void keepsTheRowsBeforeAFault() throws IOException {
        Run run =
                flowtell("classify", "-m", model("weight"), write("t.csv", "weight\n5\n6\nheavy\n"), "--format", "csv");
        assertThat(run.status()).isOne();
        assertThat(run.out()).hasLineCount(3);
        assertThat(run.err()).contains("line 4: weight 'heavy' is not a number").hasLineCount(1);
    }

    @Test
    void refusesWhatDoesNotGoTogether() throws IOException {
        Path table = write("t.csv", "a,b\n1,2\n");
        Path nfdump = write("n.csv", "ts,te,td,sa,da,sp,dp,pr,ipkt,ibyt\n");
        Path model = model("weight");
        flowtell("classify", table).failed(2, "the model reads packets");
        flowtell("classify", nfdump).failed(2, "which flow records do not have");
        flowtell("profile", "-m", model, "-o", folder.resolve("profile")).failed(2, "reads only tables");
        flowtell("classify", "-m", model, table, "--format", "csv").failed(1, "has no column weight");
        flowtell("classify", "-m", model, nfdump).failed(2, "weight");
        flowtell("classify", "-m", model, table, TestData.testdata("sample.pcap"))
                .failed(2, "is a capture");
        flowtell("classify", "-m", model, table, "--speed", "2").failed(2, "do not apply to tables");
        flowtell("classify", "-m", model, table, "-o", table).failed(1, "is also an input");
    }

    @Test
    void givesRealNfdumpOutputTheVerdictsOfItsCapture() throws IOException {
        Files.copy(TestData.testdata("formats/ethernet.pcap"), folder.resolve("in.pcap"));
        try (Namespaces namespaces = new Namespaces("softflowd", "nfcapd", "nfdump")) {
            namespaces.add("nf").shell("cd '" + folder + "'; mkdir flows; export TZ=UTC\n" + """
                    timeout 20 nfcapd -b 127.0.0.1 -p 9995 -w flows & collector=$!
                    for _ in $(seq 100); do ss -uln | grep -q :9995 && break; sleep 0.1; done
                    timeout 10 softflowd -d -r in.pcap -n 127.0.0.1:9995 -v 10 -A milli -6 -c none -p pid
                    for _ in $(seq 100); do ss -uln | grep -q 'UNCONN *0 ' && break; sleep 0.1; done
                    kill $collector; wait
                    nfdump -R flows -o csv > apart.csv
                    nfdump -R flows -o csv -b > together.csv
                    """);
        }
        Path model = model("rx_bytes");
        List<String> expected = records(model, "in.pcap");
        assertThat(expected).hasSizeGreaterThan(5);
        assertThat(records(model, "apart.csv")).isEqualTo(expected);
        assertThat(records(model, "together.csv")).isEqualTo(expected);
    }

    /** The endpoints, label and packets each way of the TCP and UDP flows. */
    private List<String> records(Path model, String file) {
        return flowtell("classify", "-m", model, folder.resolve(file), "--format", "csv", "--at-end")
                .succeeded()
                .out()
                .lines()
                .filter(row -> row.contains(",tcp,") || row.contains(",udp,"))
                .map(row -> List.of(row.split(",", -1)))
                .map(cells -> cells.subList(1, 7) + " " + cells.get(11) + " " + cells.get(13))
                .sorted()
                .toList();
    }

    /** Says large if the feature is over 100. */
    private Path model(String feature) throws IOException {
        Tree tree = new Tree(1, List.of(new Tree.Split(0, 100, MissingRule.NAN_LEFT, 1)), new float[] {-1, 2});
        Classifier classifier =
                new Classifier("one", List.of(Feature.ofStatistic(feature)), new TreeEnsemble(2, 1, List.of(tree)), 1);
        Validation validation = Validation.none("none", 2, List.of());
        Path file = folder.resolve(feature + ".model");
        ModelFile.write(
                new Model(List.of("small", "large"), FlowRules.DEFAULT, false, List.of(classifier), validation), file);
        return file;
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }
}
