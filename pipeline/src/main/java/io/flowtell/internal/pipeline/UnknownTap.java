package io.flowtell.internal.pipeline;

import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.PacketTap;
import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.inference.Model;
import org.jspecify.annotations.Nullable;

/**
 * Holds one pipeline's first packets until their verdicts, and is the sink of all its workers. The capture thread, the workers
 * and the writer share its monitor, and none waits for anything while it has that.
 */
final class UnknownTap implements PacketTap, VerdictSink {
    /** On the wall clock: longer than a live worker lags. */
    private static final long REVIEW_INTERVAL_NS = 2_000_000_000;

    /** How long an ended record may wait for its turn among its client's, or for its group's vote, with some to spare. */
    private static final long RECORD_HOLD_NS = 15_000_000_000L;

    /** A replay that had to wait frees this part of the room, so that it does not wait again at the next packet. */
    private static final int SLACK_DIVISOR = 32;

    private final HeldPackets packets;
    private final HeldFlows flows;
    private final SavedTime time;
    private final int unknown;
    private final long deadlineNs;
    private final int slackBytes;
    private final int slackFlows;
    private @Nullable Replay replay;
    private long reviewWallNs = System.nanoTime();
    private long reviewTimeNs;
    private boolean finished;

    /**
     * What only a replay may wait for.
     *
     * @param catchUp brings the verdicts of the flows that are ready
     * @param write takes the packets that are due
     */
    record Replay(Runnable catchUp, Runnable write) {}

    /** @param unknown the label whose flows are kept */
    UnknownTap(Model model, int unknown, int packetBytes) {
        FlowRules rules = model.rules();
        int flowCapacity = Integer.highestOneBit(packetBytes / HeldPackets.CHUNK_BYTES / 2);
        packets = new HeldPackets(packetBytes);
        flows = new HeldFlows(packets, flowCapacity, rules);
        time = new SavedTime(rules);
        this.unknown = unknown;
        deadlineNs = longestWaitNs(model);
        slackBytes = packetBytes / SLACK_DIVISOR;
        slackFlows = flowCapacity / SLACK_DIVISOR;
    }

    void waitFor(Replay means) {
        replay = means;
    }

    @Override
    public void onTime(long timestampNs, long clockNs) {
        time.advance(timestampNs, clockNs);
        if (time.nowNs() - reviewTimeNs >= FlowRules.SWEEP_ALLOWANCE_NS
                && System.nanoTime() - reviewWallNs >= REVIEW_INTERVAL_NS) {
            review();
        }
    }

    @Override
    public void onPacket(Frame frame, Packet packet) {
        int length = HeldPackets.length(frame, packet);
        if (replay != null && !hasRoom(length, 1)) {
            replay.catchUp().run();
            replay.write().run();
            if (!hasRoom(length + slackBytes / 2, 1 + slackFlows / 2)) {
                while (!giveUpUntilRoom(length + slackBytes, 1 + slackFlows)) {
                    replay.write().run();
                }
            }
        }
        synchronized (this) {
            giveUpUntilRoom(length, 1);
            flows.onPacket(frame, packet, time.nowNs());
        }
    }

    @Override
    public void onRestart() {
        time.restart();
    }

    @Override
    public synchronized void onVerdict(Flow flow) {
        flows.onVerdict(flow, flow.label() == unknown);
    }

    /** No packet that it has yet to give is earlier than this. */
    synchronized long nextTimeNs() {
        return packets.oldestTimeNs(finished ? Long.MAX_VALUE : time.nowNs());
    }

    /** Stages its next packet, if that is to be kept and no later than this time. */
    synchronized boolean moveNextTo(IpCaptureWriter writer, long latestNs) {
        if (!packets.isOldestKept() || nextTimeNs() > latestNs) {
            return false;
        }
        packets.moveOldestTo(writer);
        return true;
    }

    /** No more packets or verdicts come. */
    synchronized void finish() {
        finished = true;
        giveUpWaitingSince(Long.MAX_VALUE);
    }

    synchronized long savedFlows() {
        return flows.savedFlows();
    }

    synchronized long lostFlows() {
        return flows.lostFlows();
    }

    /** From a flow's first packet to its verdict. */
    private static long longestWaitNs(Model model) {
        FlowRules rules = model.rules();
        if (!model.needs().decidesAtEnd()) {
            return rules.decisionDeadline().toNanos();
        }
        long idleNs = Math.max(rules.tcpIdle().toNanos(), rules.otherIdle().toNanos());
        return rules.activeTimeout().toNanos() + idleNs + RECORD_HOLD_NS;
    }

    /** What was overdue at the last review and still has no verdict began no flow, and must not hold up the packets behind it. */
    private void review() {
        if (replay != null) {
            replay.catchUp().run();
        }
        giveUpWaitingSince(reviewTimeNs - deadlineNs - 1);
        reviewTimeNs = time.nowNs();
        reviewWallNs = System.nanoTime();
    }

    private synchronized void giveUpWaitingSince(long timeNs) {
        while (flows.hasWaitingSince(timeNs)) {
            flows.giveUpOldest();
        }
    }

    private synchronized boolean hasRoom(int bytes, int runs) {
        return packets.freeBytes() >= bytes && flows.room() >= runs;
    }

    /** Always makes room for the runs. False if room for the bytes is up to the writer. */
    private synchronized boolean giveUpUntilRoom(int bytes, int runs) {
        while (!hasRoom(bytes, runs)) {
            if (flows.room() >= runs && packets.isOldestKept()) {
                return false;
            }
            if (!flows.giveUpOldest()) {
                break;
            }
        }
        return true;
    }
}
