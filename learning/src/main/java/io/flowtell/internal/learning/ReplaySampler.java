package io.flowtell.internal.learning;

import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.PacketTap;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.pipeline.Pipeline;

/**
 * Gives the learning thread the flows that a {@link PacketCredit} pays for, and takes up its models at places in the capture that
 * depend on nothing else. It keeps at most one stretch ahead of that thread, so a replay's verdicts are repeatable.
 */
final class ReplaySampler implements PacketTap {
    private static final int LEAST_STRETCH_FLOWS = 8;
    private static final int MOST_STRETCH_FLOWS = 4096;

    /** A stretch has this part of the flows so far, since early snapshots gain the most. */
    private static final int STRETCH_DIVISOR = 16;

    private final FlowGate gate;
    private final SampleRing ring;
    private final PacketCredit credit;
    private final LearningThread thread;
    private final Pipeline pipeline;
    private Model serving;
    private long clockNs;
    private long marks;
    private long nextMarkFlows = LEAST_STRETCH_FLOWS;

    ReplaySampler(FlowGate gate, PacketCredit credit, LearningThread thread, Pipeline pipeline) {
        this.gate = gate;
        this.credit = credit;
        this.thread = thread;
        this.pipeline = pipeline;
        ring = thread.newRing();
        serving = thread.servingAtMark();
    }

    @Override
    public void onTime(long timestampNs, long newClockNs) {
        clockNs = newClockNs;
        if (gate.taken() >= nextMarkFlows) {
            endStretch(timestampNs);
        }
    }

    @Override
    public void onPacket(Frame frame, Packet packet) {
        credit.earn();
        if (gate.takes(packet, clockNs, credit.isLeft())) {
            credit.spend();
            while (!ring.offer(frame)) {
                thread.awaitBriefly();
            }
        }
    }

    @Override
    public void onRestart() {
        gate.restart();
        signal(SampleRing.RESTART, 0);
    }

    private void endStretch(long timestampNs) {
        while (thread.marks() < marks) {
            thread.awaitBriefly();
        }
        Model latest = thread.servingAtMark();
        signal(SampleRing.MARK, timestampNs);
        marks++;
        nextMarkFlows += Math.clamp(nextMarkFlows / STRETCH_DIVISOR, LEAST_STRETCH_FLOWS, MOST_STRETCH_FLOWS);
        if (!latest.equals(serving)) {
            serving = latest;
            pipeline.replaceModel(latest);
        }
    }

    private void signal(int signal, long timestampNs) {
        while (!ring.offer(signal, timestampNs)) {
            thread.awaitBriefly();
        }
        thread.wake();
    }
}
