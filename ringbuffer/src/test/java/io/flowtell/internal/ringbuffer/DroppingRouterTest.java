package io.flowtell.internal.ringbuffer;

import static io.flowtell.internal.capture.Conversation.START_NS;
import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.capture.Conversation;
import io.flowtell.internal.capture.DecodeRules;
import io.flowtell.internal.capture.DropReason;
import io.flowtell.internal.capture.TestPacket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Nothing takes blocks unless a test does, so a dispatcher that waited would fail. */
class DroppingRouterTest {
    private static final int BLOCKS = 4;
    private static final int RECORDS_A_BLOCK = BlockRing.BLOCK_BYTES / HeaderRecord.bytes(false);
    private static final int RECORDS_A_RING = BLOCKS * RECORDS_A_BLOCK;
    private static final long SECOND = 1_000_000_000;

    private final MemoryBudget budget = new MemoryBudget(1 << 20);
    private final List<BlockRing> rings =
            List.of(new BlockRing(budget, BLOCKS, false), new BlockRing(budget, BLOCKS, false));
    private final Losses losses = new Losses(budget, 256);
    private final Dispatcher dispatcher = new Dispatcher(
            Router.dropping(
                    rings,
                    1,
                    () -> {
                        throw new AssertionError("it waited");
                    },
                    losses),
            DecodeRules.DEFAULT,
            new FlowHash(1),
            false);
    private final List<Integer> hashes = new ArrayList<>();
    private long lastClockNs;

    @AfterEach
    void release() {
        budget.close();
    }

    @Test
    void aFullRingDropsAndCountsUntilThereIsRoom() {
        send(1, RECORDS_A_RING + 10);

        assertThat(rings.getFirst().depth()).isEqualTo(0.75);
        assertThat(take(0)).hasSize(BLOCKS).containsOnly("CONTINUE " + RECORDS_A_BLOCK);
        send(1, 3);
        dispatcher.tick();

        assertThat(take(0)).containsExactly("CONTINUE 3");
        assertThat(dispatcher.counts().dropped(DropReason.RING_FULL))
                .isEqualTo(rings.getFirst().droppedRecords())
                .isEqualTo(10);
        assertThat(dispatcher.counts().read())
                .isEqualTo(rings.getFirst().publishedRecords())
                .isEqualTo(RECORDS_A_RING + 3);
    }

    @Test
    void remembersWhichFlowLostAPacketAndWhen() {
        send(1, 1);
        send(2, RECORDS_A_RING);
        take(0);
        int spared = hashes.getFirst();
        int hit = hashes.getLast();

        assertThat(losses.hit(hit, lastClockNs, lastClockNs)).isTrue();
        assertThat(losses.hit(hit, lastClockNs + SECOND, lastClockNs + 2 * SECOND))
                .as("began just after")
                .isTrue();
        assertThat(losses.hit(hit, lastClockNs + 3 * SECOND, lastClockNs + 4 * SECOND))
                .as("began long after")
                .isFalse();
        assertThat(losses.hit(hit, lastClockNs - SECOND, lastClockNs - 10_000))
                .as("was decided before")
                .isFalse();
        assertThat(losses.hit(spared, lastClockNs, lastClockNs)).isFalse();
    }

    @Test
    void theEndOfACaptureIsNotLostAtAFullRing() {
        send(1, RECORDS_A_RING);
        dispatcher.onRestart();
        take(0);
        send(1, 1);
        dispatcher.tick();

        assertThat(take(0)).containsExactly("END_FLOWS 0", "CONTINUE 1");
    }

    @Test
    void ticksDoNotUseUpTheRingOfAWorkerThatIsBehindButAPauseHoldsNothingBack() {
        for (int i = 0; i < 100; i++) {
            send(1, 1);
            dispatcher.tick();
        }

        dispatcher.onPause();
        dispatcher.onPause();

        assertThat(take(0)).containsExactly("CONTINUE 1", "CONTINUE 1", "PAUSE 98");
    }

    @Test
    void aHandOverMarksEveryRingOrNone() {
        send(1, RECORDS_A_RING);
        assertThat(dispatcher.tryHandOver(2)).isFalse();
        assertThat(take(1)).isEmpty();
        take(0);

        assertThat(dispatcher.tryHandOver(2)).isTrue();
        assertThat(take(0)).containsExactly("HAND_OVER 0");
        assertThat(take(1)).containsExactly("HAND_OVER 0");
        for (int flow = 0; flow < 100; flow++) {
            send(flow, 1);
        }
        dispatcher.tick();
        hashes.clear();
        take(1);

        assertThat(hashes).map(hash -> Router.owner(FlowHash.shard(hash), 2)).containsOnly(1);
    }

    private void send(int flow, int packets) {
        TestPacket packet = Conversation.udp("198.51.100.1:" + (40_000 + flow), "192.0.2.1:53")
                .data(9)
                .packets()
                .getFirst();
        for (int i = 0; i < packets; i++) {
            dispatcher.onFrame(packet.at(START_NS).frame());
        }
    }

    /** Describes each waiting block. */
    private List<String> take(int worker) {
        List<String> blocks = new ArrayList<>();
        BlockRing.Handler handler = (block, _) -> {
            blocks.add(block.then() + " " + block.count());
            lastClockNs = block.clockNs();
            for (int i = 0; i < block.count(); i++) {
                hashes.add(HeaderRecord.hash(block.record(i)));
            }
        };
        while (rings.get(worker).poll(handler) > 0) {}
        return blocks;
    }
}
