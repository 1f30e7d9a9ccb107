package io.flowtell.internal.pipeline;

import static io.flowtell.internal.capture.TestData.testdata;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Captures;
import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Wrapping;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.inference.ModelFile;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The same traffic gets the same flows and labels from the starter model, whatever carries it. */
class WrappedLabelsTest {
    private static final int SNAP_LENGTH = 128;

    @ParameterizedTest
    @ValueSource(strings = {"formats/ethernet.pcap", "sample.pcap"})
    void everyLinkTagAndTunnelGivesThePlainLabels(String capture) throws IOException {
        Model model = ModelFile.starter();
        List<TestPacket> plain = Captures.read(testdata(capture));
        List<FlowLog.Entry> expected = flows(model, plain);
        assertThat(expected.stream().map(FlowLog.Entry::label).distinct()).hasSizeGreaterThan(1);

        int cutRuns = 0;
        for (Wrapping wrapping : Wrapping.all()) {
            List<TestPacket> wrapped =
                    plain.stream().map(packet -> rewrap(packet, wrapping)).toList();
            assertThat(flows(model, wrapped)).as(wrapping.name()).isEqualTo(expected);
            if (wrapped.stream().allMatch(WrappedLabelsTest::headersFit)) {
                List<TestPacket> cut =
                        wrapped.stream().map(packet -> packet.snap(SNAP_LENGTH)).toList();
                assertThat(flows(model, cut)).as("%s, cut", wrapping).isEqualTo(expected);
                cutRuns++;
            }
        }
        assertThat(cutRuns).isGreaterThan(Wrapping.all().size() - 5);
    }

    @ParameterizedTest
    @CsvSource({"false, 1", "true, 2"})
    void aTagOnOneDirectionSplitsAFlowOnlyOnRequest(boolean separateSegments, int flows) throws IOException {
        Model base = Runs.MODEL;
        Model model = new Model(
                base.labels(),
                base.rules().withDecoding(new DecodeRules(false, separateSegments)),
                false,
                base.classifiers(),
                base.validation());
        Conversation conversation = Conversation.udp()
                .data(10)
                .over(ip -> Headers.ethernet(ip, 0x8100))
                .data(-20);

        assertThat(flows(model, conversation.packets())).hasSize(flows);
    }

    /** Through the TCP options of a SYN, whose MSS decides how offloaded packets count; else through the flags. */
    private static boolean headersFit(TestPacket frame) {
        Packet packet = frame.decode();
        int needed = packet.mss() != 0 ? 24 : Math.min(14, packet.transportCaptured());
        return packet.transportOffset() + needed <= SNAP_LENGTH;
    }

    /** Bytes that the original's snap length cut stay cut. */
    private static TestPacket rewrap(TestPacket original, Wrapping wrapping) {
        TestPacket whole = wrapping.around(Arrays.copyOfRange(original.bytes(), 14, original.wireLength()));
        int missing = original.wireLength() - original.bytes().length;
        return whole.snap(whole.wireLength() - missing).at(original.timestampNs());
    }

    private static List<FlowLog.Entry> flows(Model model, List<TestPacket> packets) throws IOException {
        FlowLog log = new FlowLog();
        Runs.replay(model, Runs.SMALL.withMemoryBytes(16 << 20), () -> log, packets);
        return log.entries;
    }
}
