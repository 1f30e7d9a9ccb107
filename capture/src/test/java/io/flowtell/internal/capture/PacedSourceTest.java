package io.flowtell.internal.capture;

import static io.flowtell.internal.capture.Conversation.START_NS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class PacedSourceTest implements PacketHandler, PacedSource.WallClock {
    private static final long MILLISECOND = 1_000_000;
    private static final long RESTART = Long.MIN_VALUE;

    private final List<Long> arrivalsMs = new ArrayList<>();
    private final List<Long> packetTimes = new ArrayList<>();
    private final List<Long> reportedTimes = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private PacedSource paced;
    private long stopAtMs = Long.MAX_VALUE;
    private long wallNs;
    private long costOfSecondPacketNs;

    @Test
    void speedDividesTheGapsAndLeavesTheTimestamps() throws IOException {
        play(Pace.speed(4), 0, 400, 400, 2000);

        assertThat(arrivalsMs).containsExactly(0L, 100L, 100L, 500L);
        assertThat(packetTimes).containsExactly(0L, 400L, 400L, 2000L);
        assertThat(warnings).isEmpty();
    }

    @Test
    void aRateSpacesPacketsEvenly() throws IOException {
        play(Pace.packetsPerSecond(50), 0, 0, 90_000, 5, RESTART, 0);

        assertThat(arrivalsMs).containsExactly(0L, 20L, 40L, 60L, 80L);
    }

    @Test
    void aSilenceIsReportedAsItPasses() throws IOException {
        play(Pace.speed(100), 0, 5000);

        assertThat(reportedTimes).containsExactly(0L, 0L, 1000L, 2000L, 3000L, 4000L, 5000L);
    }

    @Test
    void neitherAnotherCaptureNorAStepBackNorMonthsOfSilenceHoldItUp() throws IOException {
        play(Pace.speed(1000), 50_000, 51_000, RESTART, 7000, 6000, 9_000_000_000L);

        assertThat(arrivalsMs).containsExactly(0L, 1L, 1L, 1L, 301L);
    }

    @Test
    void aLatePacketDelaysNoLaterOne() throws IOException {
        costOfSecondPacketNs = 250 * MILLISECOND;

        play(Pace.speed(1), 0, 100, 200, 300, 400);

        assertThat(arrivalsMs).containsExactly(0L, 100L, 350L, 350L, 400L);
        assertThat(warnings).isEmpty();
    }

    @Test
    void saysSoIfItEndsFarBehind() throws IOException {
        costOfSecondPacketNs = 900 * MILLISECOND;

        play(Pace.speed(1), 0, 100, 200);

        assertThat(warnings).singleElement().asString().endsWith("200 ms of them took 1000 ms");
    }

    @Test
    void stoppingEndsAWaitAndDeliversNothingThatWasNotDue() throws IOException {
        stopAtMs = 130;
        play(Pace.speed(1), 0, 100, 60_000, 60_001);

        assertThat(arrivalsMs).containsExactly(0L, 100L);
        assertThat(wallNs).isEqualTo(130 * MILLISECOND);
    }

    private void play(Pace pace, long... timesMs) throws IOException {
        TestPacket packet = Conversation.udp().data(1).packets().getFirst();
        PacketSource capture = new PacketSource() {
            private boolean done;

            @Override
            public int poll(PacketHandler handler) {
                if (done) {
                    return END;
                }
                done = true;
                Arrays.stream(timesMs).forEach(ms -> {
                    if (ms == RESTART) {
                        handler.onRestart();
                    } else {
                        handler.onFrame(packet.at(START_NS + ms * MILLISECOND).frame());
                    }
                });
                return timesMs.length;
            }

            @Override
            public void close() {}
        };
        paced = new PacedSource(capture, pace, warnings::add, this);
        while (paced.poll(this) != PacketSource.END) {}
    }

    @Override
    public void onFrame(Frame frame) {
        arrivalsMs.add(wallNs / MILLISECOND);
        packetTimes.add((frame.timestampNs() - START_NS) / MILLISECOND);
        reportedTimes.add(packetTimes.getLast());
        wallNs += arrivalsMs.size() == 2 ? costOfSecondPacketNs : 0;
    }

    @Override
    public void onSilence(long timestampNs) {
        reportedTimes.add((timestampNs - START_NS) / MILLISECOND);
    }

    @Override
    public long nowNs() {
        return wallNs;
    }

    @Override
    public void sleep(long ns) {
        wallNs += ns;
        if (wallNs / MILLISECOND >= stopAtMs) {
            paced.stop();
        }
    }
}
