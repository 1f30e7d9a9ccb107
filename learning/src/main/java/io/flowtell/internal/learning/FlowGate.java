package io.flowtell.internal.learning;

import io.flowtell.internal.capture.IpProtocol;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.TcpFlags;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.pipeline.FlowDigest;

/**
 * Picks, without a flow table, the first packets of the TCP and UDP flows that begin while it is open. It may pass a flow over,
 * but it takes none from the middle, and cuts none short. It belongs to the capture thread, and allocates nothing for a packet.
 *
 * <p>A flow hashes to one slot:
 *
 * <pre>
 * bits 0-4 packets still to take   5 contested   6-31 tag   32-63 time: of the flow's start while packets are left, else of the last packet
 * </pre>
 *
 * A UDP flow shows no start, so every one leaves its tag. A slot is contested once two may have shared it, until it falls silent.
 */
final class FlowGate {
    static final int DNS_PORT = 53;

    private static final int SLOTS = 1 << 18;
    private static final long LEFT = (1 << 5) - 1;
    private static final long CONTESTED = 1 << 5;
    private static final long TAG = 0xFFFF_FFC0L;

    /** Leaves about a millisecond of the clock. */
    private static final int TICK_SHIFT = 20;

    private final long[] slots = new long[SLOTS];
    private final FlowDigest digests = new FlowDigest(0);
    private final int packets;
    private final long deadlineTicks;
    private final long idleTicks;
    private long offsetTicks;
    private long takenUntilTicks;
    private long taken;

    FlowGate(FlowRules rules) {
        packets = rules.decisionPackets();
        deadlineTicks = (rules.decisionDeadline().toNanos() >> TICK_SHIFT) + 2;
        // The time in a slot may be that of the flow's start, which is up to a deadline before its last packet.
        idleTicks = (rules.otherIdle().toNanos() >> TICK_SHIFT) + deadlineTicks;
        restart();
    }

    /** How many flows it has taken. Recent for other threads. */
    long taken() {
        return taken;
    }

    /** Forgets every flow. */
    void restart() {
        offsetTicks += idleTicks + 1;
    }

    /** Takes no more packets of the flows that it has taken. */
    void abandonTaken() {
        offsetTicks += deadlineTicks + 1;
    }

    /** Whether to take the packet. While it is open, it also takes DNS answers. */
    boolean takes(Packet packet, long clockNs, boolean open) {
        boolean udp = packet.protocol() == IpProtocol.UDP;
        if ((!udp && packet.protocol() != IpProtocol.TCP) || packet.destinationPort() == DNS_PORT) {
            return false;
        }
        if (packet.sourcePort() == DNS_PORT) {
            return open;
        }
        long now = (clockNs >> TICK_SHIFT) + offsetTicks;
        boolean syn = (packet.tcpFlags() & (TcpFlags.SYN | TcpFlags.ACK)) == TcpFlags.SYN;
        if (now <= takenUntilTicks || (open && (udp || syn))) {
            return meet(digests.of(packet), now, udp, syn, open);
        }
        if (udp) {
            // Without a look at the slot, which would cost a cache miss for most packets of a busy link.
            slots[slotOf(digests.of(packet))] = now << Integer.SIZE | CONTESTED;
        }
        return false;
    }

    private static int slotOf(long digest) {
        return (int) (digest >>> Integer.SIZE) & (SLOTS - 1);
    }

    private boolean meet(long digest, long now, boolean udp, boolean syn, boolean open) {
        int slot = slotOf(digest);
        long entry = slots[slot];
        long age = Integer.toUnsignedLong((int) now - (int) (entry >>> Integer.SIZE));
        boolean own = ((entry ^ digest) & TAG) == 0;
        boolean taking = (entry & LEFT) != 0 && age <= deadlineTicks;
        if (taking && !own) {
            slots[slot] = udp ? entry | CONTESTED : entry;

            return false;
        }
        if (taking && !syn) {
            slots[slot] = entry - 1;
            return true;
        }
        if (!udp && !syn) {
            return false;
        }
        boolean silent = age > idleTicks;
        boolean contested = !silent && (entry & CONTESTED) != 0;
        boolean begins = syn || silent || (!own && !contested);
        boolean takes = taking || (begins && open);
        taken += takes && !taking ? 1 : 0;

        if (takes || udp) {
            slots[slot] = now << Integer.SIZE
                    | (digest & TAG)
                    | (contested || (!silent && !own) ? CONTESTED : 0)
                    | (takes ? packets - 1 : 0);
        }
        takenUntilTicks = takes ? now + deadlineTicks : takenUntilTicks;
        return takes;
    }
}
