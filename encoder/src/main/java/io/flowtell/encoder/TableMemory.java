package io.flowtell.encoder;

import static io.flowtell.ringbuffer.FlowHash.SHARDS;

import io.flowtell.ringbuffer.MemoryBudget;
import io.flowtell.ringbuffer.Router;
import java.util.ArrayList;
import java.util.List;

/** The off-heap regions of all shards. A smaller {@link TableLayout} uses the start of each, so the rest can be given back. */
public final class TableMemory {
    final PacketNeeds needs;
    final FlowRules rules;

    private final MemoryBudget budget;
    private final int waitingBytes;
    private final long reservedBytes;
    private final TableLayout reserved;
    private final long indexRegion;
    private final long flowRegion;
    private final long waitingRegion;
    private final Shard[] shards = new Shard[SHARDS];

    /** Takes all that is left of the budget. */
    public TableMemory(MemoryBudget budget, PacketNeeds needs, FlowRules rules) {
        this.budget = budget;
        this.needs = needs;
        this.rules = rules;
        waitingBytes = new FirstPackets(needs, rules).bytes();
        reservedBytes = budget.remaining();
        reserved = TableLayout.of(reservedBytes, waitingBytes);
        indexRegion = budget.allocate(FlowIndex.regionBytes(reserved.indexSlots()));
        flowRegion = budget.allocate(Slab.regionBytes(Flow.BYTES, reserved.flowCells()));
        waitingRegion = budget.allocate(Slab.regionBytes(waitingBytes, reserved.waitingCells()));
        for (int shard = 0; shard < SHARDS; shard++) {
            shards[shard] = new Shard(
                    new FlowIndex(indexRegion, flowRegion, shard, reserved.indexSlots()),
                    new Slab(flowRegion, Flow.BYTES, shard, reserved.flowCells()),
                    new Slab(waitingRegion, waitingBytes, shard, reserved.waitingCells()),
                    reserved);
        }
    }

    /** The layout for this much memory, or for all that was reserved if that is less. */
    public TableLayout layout(long tableBytes) {
        return TableLayout.of(Math.min(tableBytes, reservedBytes), waitingBytes);
    }

    /**
     * Gives the system what the layout leaves unused, once the workers have fitted every shard to it. Any
     * thread may call it, but no other layout may be asked for meanwhile.
     *
     * @return false if some shard is yet to be fitted
     */
    public boolean tryReleaseBeyond(TableLayout layout) {
        for (Shard shard : shards) {
            if (!shard.layout.equals(layout)) {
                return false;
            }
        }
        budget.release(
                indexRegion + FlowIndex.regionBytes(layout.indexSlots()),
                indexRegion + FlowIndex.regionBytes(reserved.indexSlots()));
        releaseCells(flowRegion, Flow.BYTES, layout.flowCells(), reserved.flowCells());
        releaseCells(waitingRegion, waitingBytes, layout.waitingCells(), reserved.waitingCells());
        return true;
    }

    /** All shards, by number. */
    Shard[] shards() {
        return shards.clone();
    }

    /** None, for a worker past the last. */
    Shard[] ownedBy(int worker, int workers) {
        List<Shard> owned = new ArrayList<>();
        for (int shard = 0; shard < SHARDS; shard++) {
            if (Router.owner(shard, workers) == worker) {
                owned.add(shards[shard]);
            }
        }
        return owned.toArray(new Shard[0]);
    }

    private void releaseCells(long region, int cellBytes, int keptCells, int reservedCells) {
        budget.release(
                region + Slab.regionBytes(cellBytes, keptCells), region + Slab.regionBytes(cellBytes, reservedCells));
    }
}
