package io.flowtell.internal.learning;

import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.PacketTap;

/** Gives the learning thread all new flows while it keeps up, and none from when it falls behind until it has caught up. It never waits. */
final class LiveSampler implements PacketTap {
    /** Leaves most of the ring to the flows that have been taken. */
    private static final double DEPTH_BEHIND = 0.25;

    private static final double DEPTH_CAUGHT_UP = 0.01;
    private static final long MARK_INTERVAL_NS = 100_000_000;

    /** The ring's depth lies in memory that the other thread writes, so it is seldom read. */
    private static final int PACKETS_PER_LOOK = 64;

    private static final int NO_SIGNAL = 0;

    private final FlowGate gate;
    private final SampleRing ring;
    private boolean open = true;
    private int owedSignal = NO_SIGNAL;
    private int packets;
    private long clockNs;
    private long markedNs;

    LiveSampler(FlowGate gate, SampleRing ring) {
        this.gate = gate;
        this.ring = ring;
    }

    @Override
    public void onTime(long timestampNs, long newClockNs) {
        clockNs = newClockNs;
        boolean due = clockNs - markedNs >= MARK_INTERVAL_NS;
        if (due || ++packets % PACKETS_PER_LOOK == 0) {
            open = ring.depth() < (open ? DEPTH_BEHIND : DEPTH_CAUGHT_UP);
            paySignal();
        }
        if (due && owedSignal == NO_SIGNAL) {
            markedNs = clockNs;
            ring.offer(SampleRing.MARK, timestampNs);
        }
    }

    @Override
    public void onPacket(Frame frame, Packet packet) {
        boolean clear = owedSignal == NO_SIGNAL;
        if (gate.takes(packet, clockNs, open && clear) && clear && !ring.offer(frame)) {
            gate.abandonTaken();
            owedSignal = SampleRing.LOSS;
        }
    }

    @Override
    public void onRestart() {
        gate.restart();
        owedSignal = Math.max(owedSignal, SampleRing.RESTART);
        paySignal();
    }

    private void paySignal() {
        if (owedSignal != NO_SIGNAL && ring.offer(owedSignal, 0)) {
            owedSignal = NO_SIGNAL;
        }
    }
}
