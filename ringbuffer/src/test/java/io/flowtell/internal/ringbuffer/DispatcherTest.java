package io.flowtell.internal.ringbuffer;

import static io.flowtell.internal.capture.Conversation.START_NS;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.capture.DropReason;
import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.Packet;
import io.flowtell.internal.capture.SkipReason;
import io.flowtell.internal.capture.TestPacket;
import io.flowtell.internal.capture.Traffic;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DispatcherTest {
    private final MemoryBudget budget = new MemoryBudget(4 << 20);

    /** Takes a ring's blocks, and keeps what they held. */
    private static final class Receiver implements BlockRing.Handler {
        final List<List<Long>> records = new ArrayList<>();
        final List<String> signals = new ArrayList<>();
        final List<Long> clocks = new ArrayList<>();
        final Set<Integer> shards = new HashSet<>();

        @Override
        public void onBlock(HeaderBlock block, boolean caughtUp) {
            for (int i = 0; i < block.count(); i++) {
                long record = block.record(i);
                records.add(List.of(
                        HeaderRecord.timestampNs(record),
                        HeaderRecord.identity(record),
                        (long) HeaderRecord.ipLength(record),
                        (long) HeaderRecord.payloadLength(record),
                        (long) HeaderRecord.tcpFlags(record),
                        (long) HeaderRecord.mss(record)));
                clocks.add(HeaderRecord.clockNs(record));
                shards.add(FlowHash.shard(HeaderRecord.hash(record)));
            }
            clocks.add(block.clockNs());
            signals.add(block.then() + (caughtUp ? " caught up" : ""));
        }
    }

    @AfterEach
    void release() {
        budget.close();
    }

    /** Blocks are taken only when the dispatcher waits, so the rings are full nearly all the time. */
    @ParameterizedTest
    @CsvSource({"1, 1, false", "1, 4, true", "3, 2, false", "5, 2, true"})
    void everyRecordReachesItsOwnerOnceAndInOrderThroughFullRings(int workers, int blocks, boolean withHeaderBytes) {
        List<BlockRing> rings = Stream.generate(() -> new BlockRing(budget, blocks, withHeaderBytes))
                .limit(workers)
                .toList();
        List<Receiver> receivers = Stream.generate(Receiver::new).limit(workers).toList();
        Random random = new Random(1);
        Dispatcher dispatcher = waiting(rings, withHeaderBytes, () -> {
            int worker = random.nextInt(workers);
            rings.get(worker).poll(receivers.get(worker));
        });
        List<TestPacket> packets = numberedPackets();

        packets.forEach(packet -> dispatcher.onFrame(packet.frame()));
        dispatcher.finish();

        Comparator<List<Long>> byTime = Comparator.comparing(List::getFirst);
        assertThat(receivers.stream()
                        .flatMap(receiver -> receiver.records.stream())
                        .sorted(byTime)
                        .toList())
                .isEqualTo(records(packets));
        for (int worker = 0; worker < workers; worker++) {
            Receiver receiver = receivers.get(worker);
            assertThat(receiver.records).isSortedAccordingTo(byTime);
            assertThat(receiver.clocks).isSorted();
            assertThat(receiver.shards)
                    .map(shard -> Router.owner(shard, workers))
                    .containsOnly(worker);
            assertThat(receiver.signals).hasSizeGreaterThan(blocks + 2).endsWith("PAUSE caught up");
        }
    }

    @Test
    void aWorkerOnAnotherThreadHasEverythingWhenFinishReturns() throws InterruptedException {
        BlockRing ring = new BlockRing(budget, 2, true);
        Receiver receiver = new Receiver();
        Thread worker = Thread.ofPlatform().daemon().start(() -> {
            while (!Thread.currentThread().isInterrupted()) {
                if (ring.poll(receiver) == 0) {
                    LockSupport.parkNanos(10_000);
                }
            }
        });
        List<TestPacket> packets = numberedPackets();
        List<List<Long>> expected = records(packets);
        try {
            Dispatcher dispatcher = waiting(List.of(ring), true, () -> {
                assertThat(worker.isAlive()).isTrue();
                LockSupport.parkNanos(10_000);
            });
            packets.forEach(packet -> dispatcher.onFrame(packet.frame()));
            dispatcher.finish();

            assertThat(receiver.records).isEqualTo(expected);
        } finally {
            worker.interrupt();
            worker.join();
        }
    }

    @Test
    void passesSignalsOnAndCountsWhatItDoesNot() {
        BlockRing ring = new BlockRing(budget, 4, false);
        Receiver receiver = new Receiver();
        Dispatcher dispatcher = waiting(List.of(ring), false, () -> ring.poll(receiver));

        dispatcher.onFrame(TestPacket.of(LinkType.ETHERNET, new byte[60]).frame());
        dispatcher.onDropped(DropReason.CUT_FILE, 1);
        dispatcher.onPause();
        dispatcher.finish();

        assertThat(receiver.signals).containsExactly("PAUSE", "END_FLOWS", "PAUSE caught up");
        assertThat(receiver.records).isEmpty();
        assertThat(dispatcher.counts().read()).isOne();
        assertThat(dispatcher.counts().skipped(SkipReason.NOT_IP)).isOne();
        assertThat(dispatcher.counts().dropped(DropReason.CUT_FILE)).isOne();
    }

    @Property(seed = "1")
    void workersOwnEqualSharesOfTheShards(@ForAll @IntRange(min = 1, max = FlowHash.SHARDS) int workers) {
        int[] owned = new int[workers];
        IntStream.range(0, FlowHash.SHARDS).forEach(shard -> owned[Router.owner(shard, workers)]++);

        assertThat(Arrays.stream(owned)).isSubsetOf(FlowHash.SHARDS / workers, Math.ceilDiv(FlowHash.SHARDS, workers));
    }

    private static Dispatcher waiting(List<BlockRing> rings, boolean withHeaderBytes, Runnable awaitWorkers) {
        return new Dispatcher(
                Router.waiting(rings, awaitWorkers), DecodeRules.DEFAULT, new FlowHash(1), withHeaderBytes);
    }

    private static List<TestPacket> numberedPackets() {
        List<TestPacket> packets = Traffic.random(1, 2000);
        return IntStream.range(0, packets.size())
                .mapToObj(i -> packets.get(i).at(START_NS + i))
                .toList();
    }

    private static List<List<Long>> records(List<TestPacket> packets) {
        return packets.stream()
                .map(frame -> {
                    Packet packet = frame.decode();
                    return List.of(
                            frame.timestampNs(),
                            packet.identity(),
                            (long) packet.ipLength(),
                            (long) packet.payloadLength(),
                            (long) packet.tcpFlags(),
                            (long) packet.mss());
                })
                .toList();
    }
}
