package io.flowtell.ringbuffer;

import io.flowtell.capture.DecodeRules;
import io.flowtell.capture.DropReason;
import io.flowtell.capture.Fragments;
import io.flowtell.capture.Frame;
import io.flowtell.capture.Packet;
import io.flowtell.capture.PacketClock;
import io.flowtell.capture.PacketCounts;
import io.flowtell.capture.PacketDecoder;
import io.flowtell.capture.PacketHandler;
import io.flowtell.capture.SkipReason;
import java.util.List;

/** The capture thread's work: decodes each frame and appends its record to the ring of the worker that owns the flow. */
public final class Dispatcher implements PacketHandler {
    private final PacketDecoder decoder;
    private final Fragments fragments = new Fragments();
    private final PacketClock clock = new PacketClock();
    private final PacketCounts counts = new PacketCounts();
    private final BlockRing[] ringOfShard = new BlockRing[FlowHash.SHARDS];
    private final BlockRing[] rings;
    private final FlowHash flowHash;
    private final boolean withHeaderBytes;
    private final Runnable awaitWorkers;

    /**
     * @param rings one a worker, made with the same {@code withHeaderBytes}
     * @param awaitWorkers called over and over while the workers are behind; it throws to give up
     */
    public Dispatcher(
            List<BlockRing> rings,
            DecodeRules rules,
            FlowHash flowHash,
            boolean withHeaderBytes,
            Runnable awaitWorkers) {
        this.rings = rings.toArray(new BlockRing[0]);
        decoder = new PacketDecoder(rules);
        this.flowHash = flowHash;
        this.withHeaderBytes = withHeaderBytes;
        this.awaitWorkers = awaitWorkers;
        for (int shard = 0; shard < FlowHash.SHARDS; shard++) {
            ringOfShard[shard] = rings.get(owner(shard, rings.size()));
        }
        rings.forEach(this::openBlock);
    }

    /** The worker that a shard's packets go to. Each has a run of shards, so neighbours in memory share a core. */
    public static int owner(int shard, int workers) {
        return shard * workers / FlowHash.SHARDS;
    }

    @Override
    public void onFrame(Frame frame) {
        counts.addRead();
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
        BlockRing ring = ringOfShard[FlowHash.shard(hash)];
        long record = ring.appendRecord();
        FlowKey.write(HeaderRecord.key(record), packet, senderSide, tuple);
        HeaderRecord.write(record, packet, senderSide, hash, frame.timestampNs(), clockNs);
        if (withHeaderBytes) {
            HeaderBytes.write(HeaderRecord.headerBytes(record), packet, frame.buffer());
        }
        if (ring.isBlockFull()) {
            publish(ring, HeaderBlock.Then.CONTINUE);
        }
    }

    @Override
    public void onRestart() {
        publishToAll(HeaderBlock.Then.END_FLOWS);
        clock.restart();
        fragments.clear();
    }

    @Override
    public void onPause() {
        publishToAll(HeaderBlock.Then.PAUSE);
    }

    @Override
    public void onDropped(DropReason reason) {
        counts.addDropped(reason);
    }

    /** Ends every flow, and returns once the workers have decided and written them all. */
    public void finish() {
        onRestart();
        onPause();
        for (BlockRing ring : rings) {
            while (!ring.isDrained()) {
                awaitWorkers.run();
            }
        }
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

    private void publishToAll(HeaderBlock.Then then) {
        for (BlockRing ring : rings) {
            publish(ring, then);
        }
    }

    private void publish(BlockRing ring, HeaderBlock.Then then) {
        ring.publish(clock.nowNs(), then);
        openBlock(ring);
    }

    private void openBlock(BlockRing ring) {
        while (!ring.tryOpenBlock()) {
            awaitWorkers.run();
        }
    }
}
