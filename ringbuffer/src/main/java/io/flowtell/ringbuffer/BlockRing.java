package io.flowtell.ringbuffer;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import org.agrona.BitUtil;
import org.agrona.UnsafeApi;

/** A Disruptor ring of {@link HeaderBlock}s from the capture thread to one worker. Neither side ever blocks in it. */
public final class BlockRing {
    public static final int BLOCK_BYTES = 64 << 10;

    private static final int CLAIM_RECORDS = 128;

    private final RingBuffer<HeaderBlock> ring;
    private final Sequence consumed = new Sequence();
    private final int recordBytes;

    // The capture thread's own. It keeps them here and not in the block, whose cache line the worker reads.
    private long claimed = -1;
    private long nextRecord;
    private int count;
    private int capacity;

    /** Receives blocks on the worker's thread. */
    public interface Handler {
        /**
         * The block is valid only during the call.
         *
         * @param caughtUp whether no other block is waiting
         */
        void onBlock(HeaderBlock block, boolean caughtUp);
    }

    /** @param blocks a power of two */
    public BlockRing(MemoryBudget budget, int blocks, boolean withHeaderBytes) {
        recordBytes = HeaderRecord.bytes(withHeaderBytes);
        // The wait strategy is never used: workers poll, and idle as their runner decides.
        ring = RingBuffer.createSingleProducer(
                () -> new HeaderBlock(budget.allocate(BLOCK_BYTES), BLOCK_BYTES, HeaderRecord.bytes(withHeaderBytes)),
                blocks,
                new BusySpinWaitStrategy());
        ring.addGatingSequences(consumed);
    }

    /** On the worker's thread: handles the next block, if there is one, and returns how many it handled. */
    public int poll(Handler handler) {
        long next = consumed.get() + 1;
        long published = ring.getCursor();
        if (next > published) {
            return 0;
        }
        handler.onBlock(ring.get(next), next == published);
        consumed.set(next);
        return 1;
    }

    /** Claims a block to fill; false while the worker has every block. */
    boolean tryOpenBlock() {
        if (!ring.hasAvailableCapacity(1)) {
            return false;
        }
        claimed = ring.next();
        HeaderBlock block = ring.get(claimed);
        nextRecord = block.record(0);
        capacity = block.capacity();
        return true;
    }

    /** The address of a new record in the open block. */
    long appendRecord() {
        if (count % CLAIM_RECORDS == 0) {
            claimCacheLines();
        }
        long record = nextRecord;
        nextRecord += recordBytes;
        count++;
        return record;
    }

    /**
     * The worker's core still has these lines from the ring's last lap. Stores retire in order, so taking them back one by
     * one, between the decoder's many stores, would wait out each transfer; in one burst the transfers overlap.
     */
    private void claimCacheLines() {
        int bytes = Math.min(CLAIM_RECORDS, capacity - count) * recordBytes;
        for (int offset = bytes - 1; offset >= 0; offset -= BitUtil.CACHE_LINE_LENGTH) {
            UnsafeApi.putByte(nextRecord + offset, (byte) 0);
        }
    }

    boolean isBlockFull() {
        return count == capacity;
    }

    void publish(long clockNs, HeaderBlock.Then then) {
        ring.get(claimed).seal(count, clockNs, then);
        ring.publish(claimed);
        count = 0;
    }

    /** Whether the worker has finished every published block; all it did is then visible to the caller. */
    boolean isDrained() {
        return consumed.get() == ring.getCursor();
    }
}
