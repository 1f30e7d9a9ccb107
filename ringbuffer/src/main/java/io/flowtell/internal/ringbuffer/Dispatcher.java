package io.flowtell.internal.ringbuffer;

import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.capture.DropReason;
import io.flowtell.internal.capture.ExportCounter;
import io.flowtell.internal.capture.FlowRecord;
import io.flowtell.internal.capture.Fragments;
import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.PacketClock;
import io.flowtell.internal.capture.PacketCounts;
import io.flowtell.internal.capture.PacketDecoder;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketTap;
import io.flowtell.internal.capture.SkipReason;
import org.jspecify.annotations.Nullable;

/** The capture thread's work: decodes each frame and appends its record to the ring of the worker that owns the flow. */
public final class Dispatcher implements PacketHandler {
    private final PacketDecoder decoder;
    private final Fragments fragments = new Fragments();
    private final PacketClock clock = new PacketClock();
    private final PacketCounts counts = new PacketCounts();
    private final Router router;
    private final FlowHash flowHash;
    private final boolean withHeaderBytes;
    private boolean describesTransport;
    private @Nullable PacketTap tap;

    /** @param router over rings that were made with the same {@code withHeaderBytes} */
    public Dispatcher(Router router, DecodeRules rules, FlowHash flowHash, boolean withHeaderBytes) {
        this.router = router;
        decoder = new PacketDecoder(rules);
        this.flowHash = flowHash;
        this.withHeaderBytes = withHeaderBytes;
    }

    /** Adds a tap for the packets from now on; null adds none. */
    public void tap(@Nullable PacketTap newTap) {
        if (newTap != null) {
            tap = tap == null ? newTap : tap.andThen(newTap);
        }
    }

    @Override
    public void onFrame(Frame frame) {
        counts.addRead(1);
        long clockNs = clock.advance(frame.timestampNs());
        SkipReason reason = decoder.decode(frame);
        if (reason != null) {
            counts.addSkipped(reason, 1);
            return;
        }
        Packet packet = decoder.packet();
        if (packet.isFragment() && !resolveFragment(packet, clockNs)) {
            return;
        }
        int senderSide = FlowKey.senderSide(packet);
        long tuple = FlowKey.tuple(packet, senderSide);
        int hash = flowHash.of(packet, tuple);
        BlockRing ring = router.ringFor(hash, clockNs);
        if (ring == null) {
            counts.addRead(-packet.count());
            counts.addDropped(DropReason.RING_FULL, packet.count());
            return;
        }
        if (tap != null) {
            tap.onTime(frame.timestampNs(), clockNs);
            tap.onPacket(frame, packet);
        }
        long record = ring.appendRecord();
        FlowKey.write(HeaderRecord.key(record), packet, senderSide, tuple);
        HeaderRecord.write(record, packet, senderSide, hash, frame.timestampNs(), clockNs);
        if (describesTransport) {
            HeaderRecord.describeTransport(record, packet, frame.buffer());
        }
        if (withHeaderBytes) {
            HeaderBytes.write(HeaderRecord.headerBytes(record), packet, frame.buffer());
        }
        if (ring.isBlockFull()) {
            router.publish(ring, clockNs, HeaderBlock.Then.CONTINUE);
        }
    }

    @Override
    public void onFlowRecord(FlowRecord exported) {
        long clockNs = clock.advance(exported.arrivalNs);
        int senderSide = FlowKey.senderSide(exported);
        long tuple = FlowKey.tuple(exported, senderSide);
        int hash = flowHash.of(exported, tuple);
        BlockRing ring = router.ringFor(hash, clockNs);
        if (ring == null) {
            counts.addDropped(DropReason.RING_FULL, exported.packets);
            return;
        }
        counts.addRead(exported.packets);
        long record = ring.appendRecord();
        FlowKey.write(HeaderRecord.key(record), exported, senderSide, tuple);
        ExportedRecord.write(record, exported, senderSide, hash, clockNs);
        if (ring.isBlockFull()) {
            router.publish(ring, clockNs, HeaderBlock.Then.CONTINUE);
        }
    }

    @Override
    public void onRestart() {
        router.endFlows(clock.nowNs());
        clock.restart();
        fragments.clear();
        if (tap != null) {
            tap.onRestart();
        }
    }

    @Override
    public void onPause() {
        router.pause(clock.nowNs());
    }

    @Override
    public void onSilence(long timestampNs) {
        router.tick(clock.advance(timestampNs));
        if (tap != null) {
            tap.onTime(timestampNs, clock.nowNs());
        }
    }

    /** As {@link #onSilence}, at the time of the latest packet. */
    public void tick() {
        router.tick(clock.nowNs());
    }

    @Override
    public void onDropped(DropReason reason, long packets) {
        counts.addDropped(reason, packets);
    }

    @Override
    public void onExport(ExportCounter counter, long count) {
        counts.addExport(counter, count);
    }

    /**
     * Marks this place in every ring, and shares the shards among the first so many rings from here on.
     *
     * @return false, having done nothing, while some ring is full
     */
    public boolean tryHandOver(int workers) {
        return router.tryHandOver(workers, clock.nowNs());
    }

    /** For a replay: returns once the workers have handled every packet, and decided the flows that are ready. */
    public void catchUp() {
        router.drain(clock.nowNs());
    }

    /** Ends every flow, and returns once the workers have decided and written them all. */
    public void finish() {
        onRestart();
        router.drain(clock.nowNs());
    }

    /** Whether records get a packet's TCP window and transport header length, which only some statistics read. */
    public void describeTransport(boolean wanted) {
        describesTransport = wanted;
    }

    public PacketCounts counts() {
        return counts;
    }

    /** A fragment counts as skipped from the time it comes until its first fragment does. */
    private boolean resolveFragment(Packet packet, long clockNs) {
        boolean resolved = fragments.resolve(packet, clockNs);
        counts.addSkipped(SkipReason.ORPHAN_FRAGMENT, resolved ? 1 - packet.count() : 1);
        return resolved;
    }
}
