package io.flowtell.benchmarks;

import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.ringbuffer.BlockRing;
import io.flowtell.internal.ringbuffer.Dispatcher;
import io.flowtell.internal.ringbuffer.FlowHash;
import io.flowtell.internal.ringbuffer.HeaderBlock;
import io.flowtell.internal.ringbuffer.HeaderRecord;
import io.flowtell.internal.ringbuffer.MemoryBudget;
import io.flowtell.internal.ringbuffer.Router;
import java.util.List;
import org.agrona.CloseHelper;
import org.agrona.concurrent.Agent;
import org.agrona.concurrent.AgentRunner;
import org.agrona.concurrent.YieldingIdleStrategy;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Time a packet of {@link SyntheticTraffic} for all that the capture thread does: decode, hash, and hand the record to
 * another thread, which only reads it.
 */
@State(Scope.Thread)
public class RingBenchmark extends Suite {
    private static final int PACKETS = 1 << 16;
    private static final int RING_BLOCKS = 64;

    private final SyntheticTraffic traffic = new SyntheticTraffic();
    private final MemoryBudget budget = new MemoryBudget(2L * RING_BLOCKS * BlockRing.BLOCK_BYTES);
    private final BlockRing ring = new BlockRing(budget, RING_BLOCKS, false);
    private final Dispatcher dispatcher =
            new Dispatcher(Router.waiting(List.of(ring), Thread::yield), DecodeRules.DEFAULT, new FlowHash(1), false);
    private final AgentRunner reader =
            new AgentRunner(YieldingIdleStrategy.INSTANCE, Throwable::printStackTrace, null, new Reader(ring));

    public RingBenchmark() {}

    @Setup
    public void startReader() {
        AgentRunner.startOnThread(reader);
    }

    @Benchmark
    @OperationsPerInvocation(PACKETS)
    public void dispatch() {
        traffic.send(PACKETS, dispatcher);
    }

    @TearDown
    public void stopReader() {
        CloseHelper.closeAll(reader, budget);
    }

    private static final class Reader implements Agent, BlockRing.Handler {
        private final BlockRing ring;

        /** Keeps the compiler from removing the reads. */
        @SuppressWarnings("UnusedVariable")
        private long sum;

        Reader(BlockRing ring) {
            this.ring = ring;
        }

        @Override
        public int doWork() {
            return ring.poll(this);
        }

        @Override
        public void onBlock(HeaderBlock block, boolean caughtUp) {
            for (int i = 0; i < block.count(); i++) {
                sum += HeaderRecord.timestampNs(block.record(i)) + HeaderRecord.ipLength(block.record(i));
            }
        }

        @Override
        public String roleName() {
            return "ring-reader";
        }
    }
}
