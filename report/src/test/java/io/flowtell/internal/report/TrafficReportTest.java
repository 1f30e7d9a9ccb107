package io.flowtell.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.flowtell.internal.capture.CaptureFiles;
import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.MemorySource;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Traffic;
import io.flowtell.internal.encoder.FlowCounter;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import io.flowtell.internal.pipeline.Pipeline;
import io.flowtell.internal.pipeline.PipelineSettings;
import io.flowtell.internal.pipeline.VerdictNames;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrafficReportTest {
    private static final PipelineSettings SMALL = new PipelineSettings(0, 32 << 20, 64, 1);

    @TempDir
    private Path folder;

    @Test
    void hostsHaveTheirFlowsAndBytes() throws IOException {
        Document page = page(
                starter(),
                0,
                Traffic.interleave(
                        Conversation.udp("192.0.2.1:40000", "192.0.2.9:53").data(72, -172),
                        Conversation.udp("192.0.2.1:40001", "192.0.2.8:53").data(72),
                        Conversation.udp("[2001:db8::1]:40000", "[2001:db8::2]:53")
                                .data(952)));

        assertThat(Pages.figures(page)).startsWith("1.4 kB", "3");
        assertThat(hosts(page, "clients")).containsExactly("2001:db8::1 1 1 kB", "192.0.2.1 2 400 B");
        assertThat(hosts(page, "servers"))
                .containsExactly("2001:db8::2 1 1 kB", "192.0.2.9 1 300 B", "192.0.2.8 1 100 B");
    }

    @Test
    void aFlowOfSeveralRecordsCountsOnce() throws IOException {
        Conversation call = Conversation.udp("192.0.2.1:40000", "192.0.2.9:5004");
        for (int i = 0; i < 500; i++) {
            call.data(72).after(Duration.ofSeconds(30));
        }
        Document page = page(starter(), 0, call.packets());

        assertThat(hosts(page, "clients")).containsExactly("192.0.2.1 1 50 kB");
        assertThat(page.select("svg[aria-label^=New flows] .hover").eachText())
                .filteredOn(tip -> !tip.endsWith("Total: 0"))
                .singleElement()
                .asString()
                .contains("Total: 1 ");
    }

    @Test
    void workersChangeNoFigure() throws IOException {
        List<TestPacket> packets = Traffic.random(1, 500);
        String figures = ".figures, table, svg[aria-label^=New flows]";

        assertThat(page(starter(), 3, packets).select(figures).text())
                .isNotEmpty()
                .isEqualTo(page(starter(), 0, packets).select(figures).text());
    }

    @Test
    void noFlowsAndOnePacketStillGiveAPage() throws IOException {
        assertThat(page(starter(), 0, List.of()).text()).contains("The run saw no flows.");
        assertThat(page(starter(), 0, Conversation.udp().data(72).packets()).select(".area[d^=M]"))
                .hasSize(2);
    }

    @Test
    void tooManyHostsAreAdmitted() throws IOException {
        Document page = page(starter(), 0, fromHosts(HostCounts.CAPACITY + 1));

        assertThat(page.select("#clients > p").text()).contains("lower bounds", "16,384");
        assertThat(page.select("#servers > p").text()).startsWith("1 host received flows");
    }

    @Test
    void labelsStayText() throws IOException {
        Model starter = starter();
        for (String awkward : Pages.AWKWARD_LABELS) {
            List<String> labels =
                    starter.labels().stream().map(label -> awkward + label).toList();
            Model model = new Model(labels, starter.rules(), true, starter.classifiers(), starter.validation());
            Document page = page(model, 0, Conversation.udp().data(72).packets());

            assertThat(page.select("bdi").eachText())
                    .hasSize(4)
                    .allMatch(text -> text.startsWith(Pages.shown(awkward)));
            assertThat(page.select(".hover title").text()).contains(Pages.shown(awkward));
        }
    }

    /** The bound is under a byte a flow. Batches of one avoid the vector kernel, which allocates until it is compiled. */
    @Test
    void nothingIsAllocatedPerFlow() throws IOException {
        Model model = starter();
        List<CaptureInput> input =
                CaptureInput.expand(List.of(Files.write(folder.resolve("in"), Captures.pcap(fromHosts(20_000)))));
        ThreadMXBean memory = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        try (Pipeline pipeline = Pipeline.classifying(
                        model, SMALL.withBatchSize(1), new TrafficReport(new VerdictNames(model))::newSink);
                CaptureFiles files = new CaptureFiles(_ -> {})) {
            for (int round = 0; round < 3; round++) {
                files.open(input);
                long before = memory.getCurrentThreadAllocatedBytes();
                pipeline.run(files);
                least = Math.min(least, memory.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(pipeline.statistics().count(FlowCounter.VERDICTS)).isEqualTo(60_000);
        }
        assertThat(least).isLessThan(10_000);
    }

    private static List<TestPacket> fromHosts(int hosts) {
        return IntStream.range(0, hosts)
                .mapToObj(host -> Conversation.udp("10.0." + host / 256 + "." + host % 256 + ":40000", "192.0.2.9:53")
                        .at(Conversation.START_NS + host * 1_000_000L)
                        .data(30)
                        .packets()
                        .getFirst())
                .toList();
    }

    private static List<String> hosts(Document page, String card) {
        return page.select("#" + card + " tbody tr").stream()
                .map(row -> row.child(0).ownText() + " " + row.child(1).text() + " "
                        + row.child(2).text())
                .toList();
    }

    private static Model starter() throws IOException {
        return ModelFile.readOrStarter(null);
    }

    private static Document page(Model model, int workers, List<TestPacket> packets) throws IOException {
        TrafficReport report = new TrafficReport(new VerdictNames(model));
        try (Pipeline pipeline = Pipeline.classifying(model, SMALL.withWorkers(workers), report::newSink)) {
            pipeline.run(new MemorySource(packets));
            return Pages.parse(report.html(pipeline.statistics(), "flowtell classify <b>", List.of()));
        }
    }
}
