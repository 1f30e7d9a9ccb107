package io.flowtell.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.flowtell.internal.capture.CaptureFiles;
import io.flowtell.internal.capture.CaptureInput;
import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.PacketDecoder;
import io.flowtell.internal.capture.PacketSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TraceGeneratorTest {
    private static final Path TESTDATA = Path.of(System.getProperty("flowtell.root"), "testdata");
    private static final Path SAMPLE = TESTDATA.resolve("sample.pcap");

    @TempDir
    Path folder;

    /** The content is all that copying must keep: ports, sizes and the bytes behind the IP header. */
    private record Seen(long timestampNs, int linkType, Set<String> flow, String content) {}

    @Test
    void floodHasOneFlowForEachPacket() throws IOException {
        Path flood = folder.resolve("flood.pcap");
        TraceGenerator.generate(Trace.FLOOD.material(SAMPLE), 20_000, 200, 1, flood);

        assertThat(read(flood).stream().map(Seen::flow).distinct().count()).isEqualTo(20_000);
    }

    @Test
    void writesTheAskedPacketsInOrderOfTime() throws IOException {
        List<Seen> trace = read(generate(TESTDATA, 20_000, 200, 1));

        assertThat(trace).hasSize(20_000).allMatch(packet -> packet.linkType == LinkType.ETHERNET);
        assertThat(trace.stream().mapToLong(Seen::timestampNs).toArray()).isSorted();
    }

    @Test
    void dependsOnTheSeedAlone() throws IOException {
        Path trace = generate(SAMPLE, 2_000, 20, 1);

        assertThat(Files.mismatch(trace, generate(SAMPLE, 2_000, 20, 1))).isEqualTo(-1);
        assertThat(Files.mismatch(trace, generate(SAMPLE, 2_000, 20, 2))).isNotEqualTo(-1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sample.pcap", "formats/ethernet.pcapng", "formats/cooked.pcap", "formats/cooked2.pcap"})
    void eachCopyRepeatsTheFlowsUnderNewAddresses(String name) throws IOException {
        List<Seen> original = read(TESTDATA.resolve(name));
        List<List<String>> flows = contentsByFlow(original);

        List<Seen> trace = read(generate(TESTDATA.resolve(name), 3 * original.size(), 1, 1));

        assertThat(contentsByFlow(trace))
                .isEqualTo(IntStream.range(0, 3)
                        .boxed()
                        .flatMap(_ -> flows.stream())
                        .toList());
    }

    @Test
    void neighbouringPacketsAreOfDifferentFlows() throws IOException {
        List<Seen> trace = read(generate(TESTDATA, 20_000, 2_000, 1));

        assertThat(IntStream.range(1, trace.size())
                        .filter(i -> trace.get(i).flow.equals(trace.get(i - 1).flow)))
                .isEmpty();
    }

    @Test
    void refusesAFolderWithoutCaptures() {
        assertThatIOException().isThrownBy(() -> generate(folder, 1, 1, 1)).withMessageContaining("no IP packets");
    }

    private Path generate(Path captures, int packets, int copies, long seed) throws IOException {
        Path trace = Files.createTempFile(folder, "trace", ".pcap");
        TraceGenerator.generate(RecordedCaptures.read(captures), packets, copies, seed, trace);
        return trace;
    }

    private static List<List<String>> contentsByFlow(List<Seen> packets) {
        Map<Set<String>, List<String>> flows = packets.stream()
                .collect(Collectors.groupingBy(
                        Seen::flow, LinkedHashMap::new, Collectors.mapping(Seen::content, Collectors.toList())));
        return List.copyOf(flows.values());
    }

    private static List<Seen> read(Path capture) throws IOException {
        List<Seen> packets = new ArrayList<>();
        PacketDecoder decoder = new PacketDecoder(DecodeRules.DEFAULT);
        try (CaptureFiles files = new CaptureFiles(_ -> {})) {
            files.open(CaptureInput.expand(List.of(capture)));
            while (files.poll(frame -> {
                        if (decoder.decode(frame) == null) {
                            packets.add(seen(frame, decoder.packet()));
                        }
                    })
                    != PacketSource.END) {}
        }
        return packets;
    }

    private static Seen seen(Frame frame, Packet packet) {
        byte[] transport = new byte[frame.offset() + frame.capturedLength() - packet.transportOffset()];
        frame.buffer().getBytes(packet.transportOffset(), transport);
        Set<String> flow = Set.copyOf(List.of(
                endpoint(packet, packet.sourceHigh(), packet.sourceLow(), packet.sourcePort()),
                endpoint(packet, packet.destinationHigh(), packet.destinationLow(), packet.destinationPort())));
        return new Seen(
                frame.timestampNs(), frame.linkType(), flow, packet.ipLength() + " " + Arrays.hashCode(transport));
    }

    private static String endpoint(Packet packet, long addressHigh, long addressLow, int port) {
        return packet.protocol() + " " + addressHigh + " " + addressLow + " " + port;
    }
}
