package io.flowtell.internal.ringbuffer;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import java.util.concurrent.locks.LockSupport;
import org.agrona.BitUtil;
import org.agrona.UnsafeApi;
import org.jspecify.annotations.Nullable;

/** A Disruptor ring of {@link HeaderBlock}s from the capture thread to one worker. Neither side ever blocks in it. */
public final class BlockRing {
    public static final int BLOCK_BYTES = 64 << 10;

    private static final int CLAIM_RECORDS = 128;

    private final RingBuffer<HeaderBlock> ring;
    private final Sequence consumed = new Sequence();
    private final Sequence publishedRecords = new Sequence(0);
    private final Sequence droppedRecords = new Sequence(0);
    private final int recordBytes;
    private volatile @Nullable Thread sleeper;

    // The capture thread's own. It keeps them here and not in the block, whose cache line the worker reads.
    private long claimed = -1;
    private long nextRecord;
    private int count;
    private int capacity;
    private boolean owesEnd;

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

    /** From now on each block unparks this thread, which may therefore sleep for long. */
    public void wakeOnPublish(Thread worker) {
        sleeper = worker;
    }

    /** The share of the blocks that wait behind the one that the worker is on. Any thread may ask, as for the two counts. */
    public double depth() {
        long done = consumed.get();
        return (double) Math.max(0, ring.getCursor() - done - 1) / ring.getBufferSize();
    }

    public long publishedRecords() {
        return publishedRecords.get();
    }

    public long droppedRecords() {
        return droppedRecords.get();
    }

    /** Makes sure that a block is open to be filled; false while the worker has every block. */
    boolean tryOpenBlock() {
        while (capacity == 0) {
            if (!ring.hasAvailableCapacity(1)) {
                return false;
            }
            claimed = ring.next();
            HeaderBlock block = ring.get(claimed);
            nextRecord = block.record(0);
            capacity = block.capacity();
            if (owesEnd) {
                owesEnd = false;
                publish(ring.get(claimed - 1).clockNs(), HeaderBlock.Then.END_FLOWS);
            }
        }
        return true;
    }

    boolean hasOpenBlock() {
        return capacity != 0;
    }

    /** While no block is open: has the next one end every flow, before any later record. */
    void oweEnd() {
        owesEnd = true;
    }

    void noteDropped() {
        droppedRecords.set(droppedRecords.get() + 1);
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

    boolean hasRecords() {
        return count > 0;
    }

    boolean isBlockFull() {
        return count == capacity;
    }

    /** Hands the open block to the worker. */
    void publish(long clockNs, HeaderBlock.Then then) {
        ring.get(claimed).seal(count, clockNs, then);
        publishedRecords.set(publishedRecords.get() + count);
        ring.publish(claimed);
        count = 0;
        capacity = 0;
        LockSupport.unpark(sleeper);
    }

    /** Whether the worker has finished every published block; all it did is then visible to the caller. */
    boolean isDrained() {
        return consumed.get() == ring.getCursor();
    }
}
