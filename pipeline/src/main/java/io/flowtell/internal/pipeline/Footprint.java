package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.FlowBatch;
import io.flowtell.internal.encoder.FlowRules;
import io.flowtell.internal.encoder.PacketNeeds;
import io.flowtell.internal.encoder.TableLayout;
import io.flowtell.internal.ringbuffer.BlockRing;
import io.flowtell.internal.ringbuffer.Losses;
import java.util.function.IntToLongFunction;

/**
 * The parts of a pipeline that keep their size while it runs. Scorers and the flow table share the rest of the budget.
 *
 * @param workers 0 for the caller's thread alone
 * @param lossEntries 0 unless packets may be dropped
 */
record Footprint(FlowRules rules, PacketNeeds needs, int workers, int ringBlocks, int batchSize, int lossEntries) {
    private static final int MIN_RING_BLOCKS = 2;

    /** About a millisecond of packets. More would only push the flow table out of the cache. */
    private static final int MAX_REPLAY_RING_BLOCKS = 16;

    /** A live source cannot wait, so its ring must last until the scheduler has answered a surge. */
    private static final int MAX_LIVE_RING_BLOCKS = 256;

    /** A run starts on one worker, so a worker more is not worth making its ring shorter than this. */
    private static final int LEAST_SHARED_LIVE_RING_BLOCKS = 64;

    private static final int RING_SHARE_DIVISOR = 16;
    private static final int LOSS_SHARE_DIVISOR = 256;
    private static final int MIN_LOSS_ENTRIES = 256;
    private static final int MAX_LOSS_ENTRIES = 1 << 20;

    /** Covers the alignment of each part. */
    private static final int SLACK_BYTES = 256;

    /** The least budget for one worker that decides one flow at a time. */
    static long leastBytes(FlowRules rules, PacketNeeds needs, boolean live, long scorerBytes) {
        return new Footprint(rules, needs, 1, MIN_RING_BLOCKS, 1, live ? MIN_LOSS_ENTRIES : 0).leastBytes(scorerBytes);
    }

    /**
     * As much of what the settings ask for as leaves half of their memory to the flow table; the batch size is given up last.
     *
     * @param settings with at least the {@link #leastBytes}
     * @param scorerBytes what one worker's scorer needs at a batch size
     */
    static Footprint fit(
            PipelineSettings settings,
            FlowRules rules,
            PacketNeeds needs,
            boolean live,
            IntToLongFunction scorerBytes) {
        long budget = settings.memoryBytes();
        long room = Math.min(budget / 2, budget - TableLayout.leastBytes(needs, rules));
        long lossBytes = budget / LOSS_SHARE_DIVISOR;
        int workers = settings.workers();
        int batchSize = settings.batchSize();
        while (true) {
            int rings = Math.max(1, workers);
            int blocks = ringBlocks(budget, rings, live);
            int losses = Integer.highestOneBit(Math.clamp(lossBytes / Long.BYTES, MIN_LOSS_ENTRIES, MAX_LOSS_ENTRIES));
            // The caller's thread handles each block as it is published, while it is still in the cache.
            Footprint tried =
                    new Footprint(rules, needs, workers, workers == 0 ? 1 : blocks, batchSize, live ? losses : 0);
            boolean deepEnough = !live || workers == 1 || blocks >= LEAST_SHARED_LIVE_RING_BLOCKS;
            if (deepEnough && tried.fixedBytes() + rings * scorerBytes.applyAsLong(batchSize) <= room) {
                return tried;
            } else if (workers > 1) {
                workers--;
            } else if (batchSize > 1) {
                batchSize /= 2;
            } else {
                return new Footprint(
                        rules, needs, workers, workers == 0 ? 1 : MIN_RING_BLOCKS, 1, live ? MIN_LOSS_ENTRIES : 0);
            }
        }
    }

    /** Live rings that would be short get twice the usual share. */
    private static int ringBlocks(long budget, int rings, boolean live) {
        long share = budget / RING_SHARE_DIVISOR / rings / BlockRing.BLOCK_BYTES;
        if (live && share < 2 * LEAST_SHARED_LIVE_RING_BLOCKS) {
            share *= 2;
        }
        return Integer.highestOneBit(
                Math.clamp(share, MIN_RING_BLOCKS, live ? MAX_LIVE_RING_BLOCKS : MAX_REPLAY_RING_BLOCKS));
    }

    /** The refusal of a budget in which nothing fits. */
    static IllegalArgumentException tooLittle(long askedBytes, long budgetBytes, long leastBytes) {
        String least = Math.ceilDiv(leastBytes, 1024) + "K";
        return new IllegalArgumentException(
                askedBytes < leastBytes
                        ? "the memory is too little for this model; it needs at least " + least
                        : "the host or the cgroup can spare only " + budgetBytes / 1024
                                + "K of memory; this model needs at least " + least);
    }

    int rings() {
        return Math.max(1, workers);
    }

    long fixedBytes() {
        long perWorker = (long) ringBlocks * BlockRing.BLOCK_BYTES + FlowBatch.bytes(batchSize, needs, rules);
        return rings() * (perWorker + SLACK_BYTES) + Losses.bytes(lossEntries) + SLACK_BYTES;
    }

    long leastBytes(long scorerBytes) {
        return fixedBytes() + scorerBytes + TableLayout.leastBytes(needs, rules);
    }
}
