package io.flowtell.cli;

import static io.flowtell.cli.Run.flowtell;
import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.TestPacket;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HtmlOptionTest {
    private static final Path SAMPLE = testdata("sample.pcap");

    @TempDir
    private Path folder;

    private Path file;

    @BeforeEach
    void nameThePage() {
        file = folder.resolve("page.html");
    }

    @Test
    void thePageHasThePrintedTotals() throws IOException {
        String printed =
                flowtell("classify", SAMPLE, "--html", file).succeeded().out();

        assertThat(printed).isEqualTo(flowtell("classify", SAMPLE).out());
        assertThat(totals())
                .hasSizeGreaterThan(5)
                .allMatch(row -> printed.replaceAll(" +", " ").contains("\n" + row + " "));
        assertThat(page().select("footer code").text()).startsWith("flowtell classify ");
    }

    @Test
    void itIsWrittenBesideRowsAndByAPacedRun() throws IOException {
        Path rows = folder.resolve("rows.csv");
        flowtell("classify", SAMPLE, "-o", rows, "--html", file).succeeded();
        String flows = Integer.toString(Files.readAllLines(rows).size() - 1);
        assertThat(figures().get(1)).isEqualTo(flows);

        Files.delete(file);
        flowtell("classify", SAMPLE, "--speed", 200, "--html", file).succeeded();
        assertThat(figures().get(1)).isEqualTo(flows);
    }

    @Test
    void aDamagedCaptureGivesThePageOfWhatCameBefore() throws IOException {
        byte[] garbage = new byte[100];
        Arrays.fill(garbage, (byte) 0x7F);
        Path damaged =
                Files.write(Files.copy(SAMPLE, folder.resolve("damaged.pcap")), garbage, StandardOpenOption.APPEND);
        flowtell("classify", SAMPLE, "--html", file).succeeded();
        List<String> whole = totals();

        assertThat(flowtell("classify", damaged, "--html", file).status()).isEqualTo(1);
        assertThat(page().select(".warnings").text()).contains("The run ended early", "damaged.pcap");
        assertThat(totals()).isEqualTo(whole);

        Files.delete(file);
        assertThat(flowtell("classify", damaged, "--speed", 200, "--html", file).status())
                .isEqualTo(1);
        assertThat(page().select(".warnings").text()).contains("The run ended early");
    }

    @Test
    void skippedAndDroppedPacketsHaveTheirReasons() throws IOException {
        TestPacket packet = Conversation.udp().data(50).packets().getFirst();
        byte[] pcap = Captures.pcap(List.of(packet, packet.patch(12, "0806"), packet.patch(12, "0806"), packet));
        flowtell(
                "classify",
                Files.write(folder.resolve("cut.pcap"), Arrays.copyOf(pcap, pcap.length - 5)),
                "--html",
                file);

        assertThat(page().select("#left-out code, #left-out td + td").eachText())
                .containsExactly("not_ip", "2", "cut_file", "1");
    }

    @Test
    void itDestroysNoInputAndNoOtherOutput() throws IOException {
        Path capture = Files.copy(SAMPLE, folder.resolve("in.pcap"));

        flowtell("classify", capture, "--html", capture).failed(1, "also an input");
        flowtell("classify", capture, "--html", file, "--stats", file).failed(1, "two outputs");
        flowtell("classify", capture, "--html", "-").failed(2, "name a file");
        assertThat(capture).hasSameBinaryContentAs(SAMPLE);
    }

    @Test
    void anEvaluationsPageHasThePrintedScore() throws IOException {
        String printed = flowtell("evaluate", testdata("test"), "--html", file)
                .succeeded()
                .out();

        assertThat(printed.lines().findFirst().orElseThrow())
                .contains("weighted F1 " + figures().getFirst());
        flowtell("evaluate", testdata("test"), "--html", file, "--json", file).failed(1, "two outputs");
    }

    private List<String> totals() throws IOException {
        return page().select("#applications tbody tr").stream()
                .map(row -> String.join(
                        " ",
                        row.child(0).text(),
                        row.child(1).text(),
                        row.child(2).text(),
                        row.child(3).child(0).attr("title").replace(" bytes", "")))
                .toList();
    }

    private List<String> figures() throws IOException {
        return page().select(".figures dt + dd").eachText();
    }

    private Document page() throws IOException {
        return Jsoup.parse(file);
    }
}
