package io.flowtell.internal.encoder;

import static io.flowtell.internal.ringbuffer.FlowHash.SHARDS;

import io.flowtell.internal.ringbuffer.MemoryBudget;
import io.flowtell.internal.ringbuffer.Router;
import java.util.ArrayList;
import java.util.List;

/** The off-heap regions of all shards. A smaller {@link TableLayout} uses the start of each, so the rest can be given back. */
public final class TableMemory {
    /** For each shard: about 50 ms of new flows at the highest rates. */
    private static final int MOST_CELLS_AHEAD = 1024;

    final PacketNeeds needs;
    final FlowRules rules;

    private final int waitingBytes;
    private final long reservedBytes;
    private final TableLayout reserved;
    private final Region indexRegion;
    private final Region flowRegion;
    private final Region waitingRegion;
    private final Shard[] shards = new Shard[SHARDS];

    /** Takes all that is left of the budget. */
    public TableMemory(MemoryBudget budget, PacketNeeds needs, FlowRules rules) {

        this.needs = needs;
        this.rules = rules;
        waitingBytes = new FirstPackets(needs, rules).bytes();
        reservedBytes = budget.remaining();
        reserved = layout(reservedBytes);
        indexRegion = new Region(budget, FlowIndex.regionBytes(reserved.indexSlots()));
        flowRegion = new Region(budget, Slab.regionBytes(Flow.BYTES, reserved.flowCells()));
        waitingRegion = new Region(budget, Slab.regionBytes(waitingBytes, reserved.waitingCells()));
        for (int shard = 0; shard < SHARDS; shard++) {
            shards[shard] = new Shard(
                    new FlowIndex(indexRegion.address, flowRegion.address, shard, reserved.indexSlots()),
                    new Slab(flowRegion.address, Flow.BYTES, shard, reserved.flowCells()),
                    new Slab(waitingRegion.address, waitingBytes, shard, reserved.waitingCells()),
                    reserved);
        }
    }

    /** The layout for this much memory, or for all that was reserved if that is less. */
    public TableLayout layout(long tableBytes) {
        long bytes = Math.min(tableBytes, reservedBytes);
        return needs.decidesAtEnd() ? TableLayout.allWaiting(bytes, waitingBytes) : TableLayout.of(bytes, waitingBytes);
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
        indexRegion.releaseFrom(FlowIndex.regionBytes(layout.indexSlots()));
        flowRegion.releaseFrom(Slab.regionBytes(Flow.BYTES, layout.flowCells()));
        waitingRegion.releaseFrom(Slab.regionBytes(waitingBytes, layout.waitingCells()));
        return true;
    }

    /**
     * Has the pages backed that the table is about to grow into, so that no worker waits for them. One shard stands for all,
     * and a stale view of it does no harm. For the thread that calls {@link #tryReleaseBeyond}.
     */
    public void touchAhead(TableLayout layout) {
        Shard sample = shards[0];
        flowRegion.touchTowards(Slab.regionBytes(Flow.BYTES, cellsSoon(sample.flows, layout.flowCells())));
        waitingRegion.touchTowards(Slab.regionBytes(waitingBytes, cellsSoon(sample.waiting, layout.waitingCells())));
        indexRegion.touchTowards(FlowIndex.regionBytes(Math.min(sample.index.slots(), layout.indexSlots())));
    }

    /** What {@link #touchAhead} has had backed and is still held. */
    public long touchedBytes() {
        return indexRegion.touchedBytes() + flowRegion.touchedBytes() + waitingRegion.touchedBytes();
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

    private static int cellsSoon(Slab slab, int mostCells) {
        int extent = slab.extent();
        return Math.min(mostCells, extent + Math.min(extent, MOST_CELLS_AHEAD));
    }
}
