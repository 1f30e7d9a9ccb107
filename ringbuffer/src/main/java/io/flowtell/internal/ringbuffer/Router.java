package io.flowtell.internal.ringbuffer;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Knows which ring takes which shard, and publishes the rings' blocks. For a replay it waits while a ring is full; for a
 * live source it never does. Owned by the capture thread.
 */
public final class Router {
    /** Past this depth a live ring takes only full blocks, so that most of its room goes to records. */
    private static final double MAX_DEPTH_FOR_PART_BLOCKS = 0.25;

    private final BlockRing[] rings;
    private final BlockRing[] ringOfShard = new BlockRing[FlowHash.SHARDS];
    private final Runnable awaitWorkers;
    private final @Nullable Losses losses;
    private int workers;

    private Router(List<BlockRing> rings, int workers, Runnable awaitWorkers, @Nullable Losses losses) {
        this.rings = rings.toArray(new BlockRing[0]);
        this.awaitWorkers = awaitWorkers;
        this.losses = losses;
        route(workers);
    }

    /**
     * For a replay.
     *
     * @param rings one a worker
     * @param awaitWorkers called over and over while the workers are behind; it throws to give up
     */
    public static Router waiting(List<BlockRing> rings, Runnable awaitWorkers) {
        Router router = new Router(rings, rings.size(), awaitWorkers, null);
        rings.forEach(router::awaitBlock);
        return router;
    }

    /**
     * For a live source.
     *
     * @param workers how many of the rings are used at first
     * @param awaitWorkers as for {@link #waiting}, but called only when the input is over
     */
    public static Router dropping(List<BlockRing> rings, int workers, Runnable awaitWorkers, Losses losses) {
        return new Router(rings, workers, awaitWorkers, losses);
    }

    /** The worker that a shard's packets go to. Each has a run of shards, so neighbours in memory share a core. */
    public static int owner(int shard, int workers) {
        return shard * workers / FlowHash.SHARDS;
    }

    /** The ring with room for a packet of this flow, or null if the packet is lost. */
    @Nullable
    BlockRing ringFor(int hash, long clockNs) {
        BlockRing ring = ringOfShard[FlowHash.shard(hash)];
        return ring.hasOpenBlock() ? ring : reopenOrDrop(ring, hash, clockNs);
    }

    void publish(BlockRing ring, long clockNs, HeaderBlock.Then then) {
        ring.publish(clockNs, then);
        if (losses == null) {
            awaitBlock(ring);
        }
    }

    /** Passes on all that has gathered, since nothing more may come for long. */
    void pause(long clockNs) {
        for (int worker = 0; worker < workers; worker++) {
            BlockRing ring = rings[worker];
            if (losses == null || ring.hasRecords() || takesPartBlock(ring)) {
                publish(ring, clockNs, HeaderBlock.Then.PAUSE);
            }
        }
    }

    /** Passes on the time, and what has gathered for workers that keep up. It must be called again soon. */
    void tick(long clockNs) {
        for (int worker = 0; worker < workers; worker++) {
            if (takesPartBlock(rings[worker])) {
                publish(rings[worker], clockNs, HeaderBlock.Then.CONTINUE);
            }
        }
    }

    void endFlows(long clockNs) {
        for (int worker = 0; worker < workers; worker++) {
            if (rings[worker].tryOpenBlock()) {
                publish(rings[worker], clockNs, HeaderBlock.Then.END_FLOWS);
            } else {
                rings[worker].oweEnd();
            }
        }
    }

    /** See {@link Dispatcher#tryHandOver}. */
    boolean tryHandOver(int newWorkers, long clockNs) {
        for (BlockRing ring : rings) {
            if (!ring.tryOpenBlock()) {
                return false;
            }
        }
        for (BlockRing ring : rings) {
            publish(ring, clockNs, HeaderBlock.Then.HAND_OVER);
        }
        route(newWorkers);
        return true;
    }

    /** Returns once the workers have handled and written everything. */
    void drain(long clockNs) {
        for (BlockRing ring : rings) {
            awaitBlock(ring);
            publish(ring, clockNs, HeaderBlock.Then.PAUSE);
        }
        for (BlockRing ring : rings) {
            while (!ring.isDrained()) {
                awaitWorkers.run();
            }
        }
    }

    private static boolean takesPartBlock(BlockRing ring) {
        return ring.depth() < MAX_DEPTH_FOR_PART_BLOCKS && ring.tryOpenBlock();
    }

    private void route(int newWorkers) {
        workers = newWorkers;
        for (int shard = 0; shard < FlowHash.SHARDS; shard++) {
            ringOfShard[shard] = rings[owner(shard, workers)];
        }
    }

    private @Nullable BlockRing reopenOrDrop(BlockRing ring, int hash, long clockNs) {
        if (ring.tryOpenBlock()) {
            return ring;
        }
        ring.noteDropped();
        if (losses != null) {
            losses.add(hash, clockNs);
        }
        return null;
    }

    private void awaitBlock(BlockRing ring) {
        while (!ring.tryOpenBlock()) {
            awaitWorkers.run();
        }
    }
}
