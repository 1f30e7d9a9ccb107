package io.flowtell.internal.pipeline;

import static io.flowtell.internal.capture.TestData.publicData;
import static io.flowtell.internal.capture.TestData.run;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.CaptureFiles;
import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.SkipReason;
import io.flowtell.internal.capture.TsharkTuples;
import io.flowtell.internal.encoder.FlowCounter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The flows of every public capture against tshark, which reads them all joined into one file. */
class PublicDataFlowsTest {
    @Test
    void theTuplesAreTsharksInnermostAndEveryPacketIsAccountedFor(@TempDir Path folder) throws IOException {
        List<String> captures = captures("formats/encapsulation", "formats/pcapng", "protocols/pcap");
        Path joined = folder.resolve("joined.pcapng");
        runOn(captures, "mergecap", "-a", "-Inone", "-w", joined.toString());
        Iterator<String> counts = runOn(captures, "capinfos", "-Trc").iterator();
        Iterator<TsharkTuples.Row> rows = TsharkTuples.of(joined).iterator();
        Map<SkipReason, Long> skipped = new EnumMap<>(SkipReason.class);
        long packets = 0;
        int tuples = 0;

        for (String capture : captures) {
            int count = Integer.parseInt(counts.next().split("\t", -1)[1]);
            Set<String> expected = new TreeSet<>();
            for (int i = 0; i < count; i++) {
                expected.add(rows.next().tuple());
            }
            expected.remove("");
            FlowLog log = new FlowLog();
            Statistics statistics = replay(Path.of(capture), log);
            Set<String> actual = log.tcpAndUdpTuples();

            assertThat(actual).as(capture).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(statistics.count(FlowCounter.FLOW_PACKETS)).as(capture).isEqualTo(log.packets());
            assertThat(statistics.packets())
                    .as(capture)
                    .isEqualTo(count)
                    .isEqualTo(log.packets() + statistics.skippedPackets());
            statistics.skipped().forEach((reason, number) -> skipped.merge(reason, number, Long::sum));
            packets += statistics.packets();
            tuples += actual.size();
        }

        System.out.printf("%d files, %d packets, %d tuples, skipped %s%n", captures.size(), packets, tuples, skipped);
        assertThat(rows).isExhausted();
        assertThat(tuples).isPositive();
        assertThat(skipped).containsEntry(SkipReason.UNSUPPORTED_LINK, 0L).containsEntry(SkipReason.TOO_DEEP, 0L);
    }

    private static Statistics replay(Path capture, FlowLog log) throws IOException {
        try (Pipeline pipeline = Pipeline.classifying(Runs.MODEL, Runs.SMALL.withMemoryBytes(8 << 20), () -> log);
                CaptureFiles files = new CaptureFiles(warning -> {})) {
            files.open(CaptureInput.expand(List.of(capture)));
            pipeline.run(files);
            return pipeline.statistics();
        }
    }

    private static List<String> captures(String... folders) throws IOException {
        List<String> captures = new ArrayList<>();
        for (String folder : folders) {
            try (Stream<Path> files = Files.walk(publicData(folder))) {
                files.map(Path::toString)
                        .filter(name -> name.matches(".*\\.(cap|pcap|pcapng)"))
                        .sorted()
                        .forEach(captures::add);
            }
        }
        return captures;
    }

    private static List<String> runOn(List<String> files, String... command) {
        return run(Stream.concat(Stream.of(command), files.stream()).toArray(String[]::new));
    }
}
