package io.flowtell.internal.learning;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.encoder.FlowRules;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LiveSamplerTest implements SampleRing.Reader {
    private final FlowGate gate = new FlowGate(FlowRules.DEFAULT);
    private final SampleRing ring = new SampleRing(this);
    private final LiveSampler sampler = new LiveSampler(gate, ring);
    private final List<Integer> signals = new ArrayList<>();
    private int frames;

    @Test
    void takesASampleOfWholeFlowsWhileTheReaderIsBehindAndAllOnceItHasCaughtUp() {
        IntStream.range(0, 2000)
                .forEach(flow -> play(flow(flow).data(1400, -1400).packets()));
        long whileBehind = gate.taken();
        drain();
        play(Conversation.ping("192.0.2.1", "192.0.2.2").data(new int[64]).packets());
        IntStream.range(2000, 2100)
                .forEach(flow -> play(flow(flow).data(1400, -1400).packets()));
        drain();

        assertThat(whileBehind).isBetween(500L, 1000L);
        assertThat(gate.taken()).isEqualTo(whileBehind + 100);

        assertThat(frames).isEqualTo(gate.taken() * 5);
        assertThat(signals).doesNotContain(SampleRing.LOSS);
    }

    @Test
    void tellsOfPacketsThatFoundNoRoomAndGivesNoMoreOfTheirFlows() {
        List<List<TestPacket>> flows = IntStream.range(0, 4000)
                .mapToObj(flow -> flow(flow).data(1400, -1400, 1400).packets())
                .toList();
        flows.forEach(packets -> play(packets.subList(0, 1)));
        flows.forEach(packets -> play(packets.subList(1, 5)));
        drain();
        int before = frames;
        flows.forEach(packets -> play(packets.subList(5, 6)));
        drain();

        assertThat(signals).containsOnlyOnce(SampleRing.LOSS);
        assertThat(frames).isEqualTo(before);
    }

    @Override
    public void onFrame(Frame frame) {
        frames++;
    }

    @Override
    public void onSignal(int signal, long timestampNs) {
        signals.add(signal);
    }

    private void play(List<TestPacket> packets) {
        for (TestPacket packet : packets) {
            sampler.onTime(packet.timestampNs(), packet.timestampNs() - Conversation.START_NS);
            sampler.onPacket(packet.frame(), packet.decode());
        }
    }

    private void drain() {
        while (ring.depth() > 0) {
            ring.read(100);
        }
    }

    private static Conversation flow(int flow) {
        return Conversation.tcp("192.0.2.1:" + (1024 + flow), "192.0.2.2:443").handshake();
    }
}
