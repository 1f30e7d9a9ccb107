package io.flowtell.internal.encoder;

import static org.assertj.core.api.Assertions.assertThat;

import io.flowtell.internal.ringbuffer.FlowHash;
import io.flowtell.internal.ringbuffer.FlowKey;
import io.flowtell.internal.ringbuffer.MemoryBudget;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.agrona.UnsafeApi;

/** {@link FlowIndex} and {@link Slab} against a map. */
class StorageTest {
    private static final int SLOTS = 1024;
    private static final int CELLS = FlowIndex.capacity(SLOTS);
    private static final int KEYS = 2 * CELLS;

    /** Neighbouring shards share the regions, and few distinct hashes make long runs that wrap round the table's end. */
    @Property(seed = "1", tries = 30)
    void behavesAsAMap(@ForAll Random random, @ForAll @IntRange(min = 1, max = SLOTS) int distinctHashes) {
        int[] hashes = random.ints(distinctHashes)
                .map(hash -> hash % 3 == 0 ? hash | 0xFF00_0000 : hash)
                .toArray();
        try (MemoryBudget budget = new MemoryBudget(8 << 20)) {
            long indexRegion = budget.allocate(FlowIndex.regionBytes(SLOTS));
            long flowRegion = budget.allocate(Slab.regionBytes(Flow.BYTES, CELLS));
            long key = budget.allocate(FlowKey.BYTES);
            UnsafeApi.setMemory(key, FlowKey.BYTES, (byte) 0);
            List<Storage> shards = IntStream.of(0, 1, FlowHash.SHARDS - 1)
                    .mapToObj(shard -> new Storage(
                            new FlowIndex(indexRegion, flowRegion, shard, SLOTS),
                            new Slab(flowRegion, Flow.BYTES, shard, CELLS),
                            new HashMap<>()))
                    .toList();
            for (int step = 0; step < 15_000; step++) {
                int id = random.nextInt(KEYS);
                UnsafeApi.putLong(key, id);
                shards.get(random.nextInt(shards.size())).toggle(id, hashes[id % distinctHashes], key);
                if (step == 5000) {
                    shards.getFirst().clear();
                }
            }
            shards.forEach(shard -> assertThat(shard.cellsInUse())
                    .isEqualTo(Set.copyOf(shard.model().values())));
            assertThat(shards.stream().flatMap(shard -> shard.model().values().stream()))
                    .doesNotHaveDuplicates();
        }
    }

    @Property(seed = "1", tries = 200)
    void anyBudgetFromTheLeastUpIsSharedOut(
            @ForAll @IntRange(max = 20) int headers,
            @ForAll @IntRange(max = 20) int sizes,
            @ForAll @IntRange(max = 20_000_000) int extraBytes) {
        PacketNeeds needs = new PacketNeeds(headers, sizes);
        try (MemoryBudget budget = new MemoryBudget(TableLayout.leastBytes(needs, FlowRules.DEFAULT) + extraBytes)) {
            assertThat(new TableMemory(budget, needs, FlowRules.DEFAULT).shards())
                    .hasSize(FlowHash.SHARDS)
                    .noneMatch(shard -> shard.flows.isFull() || shard.waiting.isFull());
        }
    }

    private record Storage(FlowIndex index, Slab slab, Map<Integer, Integer> model) {
        void toggle(int id, int hash, long key) {
            int cell = index.find(hash, key);
            assertThat(cell).isEqualTo(model.getOrDefault(id, Slab.NONE));
            assertThat(slab.isFull()).isEqualTo(model.size() == CELLS);
            if (cell != Slab.NONE) {
                index.remove(hash, cell);
                slab.free(cell);
                model.remove(id);
            } else if (!slab.isFull()) {
                cell = slab.allocate();
                FlowKey.copy(key, Flow.key(slab.address(cell)));
                index.add(hash, cell);
                model.put(id, cell);
            }
        }

        void clear() {
            index.clear();
            slab.clear();
            model.clear();
        }

        Set<Integer> cellsInUse() {
            return IntStream.range(0, slab.extent())
                    .map(slab::cellAt)
                    .filter(slab::isInUse)
                    .boxed()
                    .collect(Collectors.toSet());
        }
    }
}
