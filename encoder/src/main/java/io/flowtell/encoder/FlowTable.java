package io.flowtell.encoder;

import io.flowtell.capture.TcpFlags;
import io.flowtell.ringbuffer.BlockRing;
import io.flowtell.ringbuffer.FlowHash;
import io.flowtell.ringbuffer.FlowKey;
import io.flowtell.ringbuffer.HeaderBlock;
import io.flowtell.ringbuffer.HeaderRecord;
import java.util.List;

/**
 * Follows the flows of one worker's shards, from first packet to verdict to end. It allocates nothing, and every method
 * but {@link #count} runs on the worker's thread.
 *
 * <p>What happens to a flow depends only on its own packets and their clock, never on block or batch boundaries, so
 * verdicts are the same for any number of workers until the table is full.
 */
public final class FlowTable implements BlockRing.Handler {
    private static final long DEADLINE_SWEEP_NS = 100_000_000L;
    private static final long IDLE_SWEEP_NS = 10_000_000_000L;

    private final Shard[] shardByNumber = new Shard[FlowHash.SHARDS];
    private final Shard[] shards;
    private final long flowRegion;
    private final long tcpIdleNs;
    private final long otherIdleNs;
    private final long activeTimeoutNs;
    private final long decisionDeadlineNs;
    private final FlowBatch batch;
    private final FlowListener listener;
    private final Sweep deadlineSweep;
    private final Sweep idleSweep;
    private final Flow flow = new Flow();
    private final Flow decided = new Flow();
    private final FirstPackets firstPackets;
    private final LookAhead lookAhead;
    private final long[] counters = new long[FlowCounter.values().length];
    private long nowNs;

    public FlowTable(List<Shard> owned, PacketNeeds needs, FlowRules rules, FlowBatch batch, FlowListener listener) {
        shards = owned.toArray(new Shard[0]);
        for (Shard shard : shards) {
            shardByNumber[shard.number] = shard;
        }
        flowRegion = shards[0].flows.address(Slab.NONE);
        tcpIdleNs = rules.tcpIdle().toNanos();
        otherIdleNs = rules.otherIdle().toNanos();
        activeTimeoutNs = rules.activeTimeout().toNanos();
        decisionDeadlineNs = rules.decisionDeadline().toNanos();
        firstPackets = new FirstPackets(needs, rules);
        lookAhead = new LookAhead(shardByNumber, shards[0]);
        this.batch = batch;
        this.listener = listener;
        deadlineSweep = new Sweep(shards, DEADLINE_SWEEP_NS, this::decideOverdue);
        idleSweep = new Sweep(shards, IDLE_SWEEP_NS, this::endIdle);
    }

    /** Exact once the worker's ring has drained. */
    public long count(FlowCounter counter) {
        return counters[counter.ordinal()];
    }

    @Override
    public void onBlock(HeaderBlock block, boolean caughtUp) {
        long flowsBefore = count(FlowCounter.FLOWS);
        for (int start = 0; start < block.count(); start += LookAhead.RECORDS) {
            onPackets(block, start, Math.min(LookAhead.RECORDS, block.count() - start));
        }
        nowNs = block.clockNs();
        if (block.then() == HeaderBlock.Then.END_FLOWS) {
            endAll();
        }
        boolean idle = caughtUp && block.then() == HeaderBlock.Then.PAUSE;
        long newFlows = count(FlowCounter.FLOWS) - flowsBefore;
        deadlineSweep.advance(nowNs, newFlows, block.count(), idle);
        idleSweep.advance(nowNs, newFlows, block.count(), idle);
        if (idle) {
            flushBatch();
            listener.onPause();
        }
    }

    private void onPackets(HeaderBlock block, int start, int count) {
        int[] likelyCells = lookAhead.fetch(block, start, count);
        for (int i = 0; i < count; i++) {
            onPacket(block.record(start + i), likelyCells[i]);
        }
    }

    private void onPacket(long record, int likelyCell) {
        int hash = HeaderRecord.hash(record);
        int tcpFlags = HeaderRecord.tcpFlags(record);
        Shard shard = shardByNumber[FlowHash.shard(hash)];
        nowNs = HeaderRecord.clockNs(record);
        long key = HeaderRecord.key(record);
        // The packets since the look-ahead may have begun or ended this very flow.
        boolean found = likelyCell != Slab.NONE
                && shard.flows.isInUse(likelyCell)
                && FlowKey.equal(key, Flow.key(flowAddress(likelyCell)));
        int cell = found ? likelyCell : shard.index.find(hash, key);
        if (cell != Slab.NONE) {
            flow.wrap(flowAddress(cell));
            if (isIdle(flow) || ((tcpFlags & TcpFlags.SYN) != 0 && Connections.opensAnother(flow, record))) {
                remove(shard, cell);
                cell = Slab.NONE;
            } else if (flow.recordAgeNs(nowNs) >= activeTimeoutNs) {
                cutRecord(shard, cell, record);
            }
        }
        if (cell == Slab.NONE) {
            cell = begin(shard, record);
        }
        if ((tcpFlags & (TcpFlags.FIN | TcpFlags.RST)) != 0) {
            Connections.noteClosing(flow, record);
        }
        if (flow.stage() == Flow.WAITING) {
            gather(shard, cell, record);
        } else {
            flow.count(record);
        }
    }

    /** Leaves {@link #flow} on the new flow. */
    private int begin(Shard shard, long record) {
        if (shard.flows.isFull()) {
            evict(shard);
        }
        if (shard.waiting.isFull()) {
            decideEarly(shard);
        }
        int cell = shard.flows.allocate();
        int waitingCell = shard.waiting.allocate();
        shard.index.add(HeaderRecord.hash(record), cell);
        firstPackets.wrap(shard.waiting.address(waitingCell)).begin(cell, nowNs);
        flow.wrap(flowAddress(cell))
                .begin(record, Connections.openingMarks(record), Connections.openingSequence(record), waitingCell);
        counters[FlowCounter.FLOWS.ordinal()]++;
        return cell;
    }

    private void gather(Shard shard, int cell, long record) {
        firstPackets.wrap(shard.waiting.address(flow.slot()));
        // An overdue flow is decided as a sweep would have decided it: without this packet.
        boolean overdue = isOverdue(firstPackets);
        if (!overdue) {
            flow.count(record);
            firstPackets.add(record, HeaderRecord.senderSide(record) ^ flow.client());
        }
        if (overdue || firstPackets.isComplete() || flow.isClosed()) {
            queue(shard, cell);
        }
        if (overdue) {
            flow.count(record);
        }
    }

    /** Moves a waiting flow to the batch, and leaves {@link #flow} on it. */
    private void queue(Shard shard, int cell) {
        int waitingCell = flow.wrap(flowAddress(cell)).slot();
        flow.notePacketsAtDecision();
        flow.enter(Flow.QUEUED, batch.add(cell, flow, firstPackets.wrap(shard.waiting.address(waitingCell))));
        shard.waiting.free(waitingCell);
        if (batch.isFull()) {
            flushBatch();
        }
    }

    private void flushBatch() {
        if (batch.size() == 0) {
            return;
        }
        listener.onBatch(batch);
        for (int row = 0; row < batch.size(); row++) {
            Flow copy = batch.flow(row);
            int cell = batch.liveCell(row);
            if (cell == Slab.NONE) {
                emitRecord(copy);
            } else {
                decided.wrap(flowAddress(cell)).decide(copy.label(), copy.confidence());
                decided.enter(Flow.DECIDED, 0);
            }
        }
        counters[FlowCounter.VERDICTS.ordinal()] += batch.size();
        batch.clear();
    }

    private void cutRecord(Shard shard, int cell, long record) {
        if (flow.stage() == Flow.WAITING) {
            queue(shard, cell);
        }
        if (flow.stage() == Flow.QUEUED) {
            flushBatch();
        }
        emitRecord(flow);
        flow.mark(Flow.CONTINUED);
        flow.beginRecord(record);
    }

    private void end(Shard shard, int cell) {
        if (flow.wrap(flowAddress(cell)).stage() == Flow.WAITING) {
            queue(shard, cell);
        }
        if (flow.stage() == Flow.QUEUED) {
            batch.adopt(flow.slot(), flow);
        } else {
            emitRecord(flow);
        }
    }

    private void emitRecord(Flow ended) {
        counters[FlowCounter.FLOW_PACKETS.ordinal()] += ended.packets();
        listener.onRecord(ended);
    }

    private void remove(Shard shard, int cell) {
        end(shard, cell);
        shard.index.remove(flow.hash(), cell);
        shard.flows.free(cell);
    }

    /** @param chosen a bit for each cell of the page that begins at {@code first} */
    private void removeAll(Shard shard, int first, int chosen) {
        lookAhead.fetchIndexEntries(shard, first, chosen);
        for (int left = chosen; left != 0; left &= left - 1) {
            remove(shard, first + Integer.numberOfTrailingZeros(left));
        }
    }

    private void endAll() {
        for (Shard shard : shards) {
            int extent = shard.flows.extent();
            for (int position = 0; position < extent; position += Slab.PAGE_CELLS) {
                endPage(shard, shard.flows.cellAt(position), Math.min(Slab.PAGE_CELLS, extent - position));
            }
            shard.clear();
        }
    }

    private void endPage(Shard shard, int first, int cells) {
        for (int cell = first; cell < first + cells; cell++) {
            if (shard.flows.isInUse(cell)) {
                end(shard, cell);
            }
        }
    }

    private int endIdle(Shard shard) {
        int extent = shard.flows.extent();
        for (int position = 0; position < extent; position += Slab.PAGE_CELLS) {
            int first = shard.flows.cellAt(position);
            int idle = 0;
            for (int i = 0; i < Math.min(Slab.PAGE_CELLS, extent - position); i++) {
                idle |= shard.flows.isInUse(first + i) && isIdle(flow.wrap(flowAddress(first + i))) ? 1 << i : 0;
            }
            removeAll(shard, first, idle);
        }
        return extent;
    }

    private int decideOverdue(Shard shard) {
        for (int position = 0; position < shard.waiting.extent(); position++) {
            int cell = shard.waiting.cellAt(position);
            if (shard.waiting.isInUse(cell) && isOverdue(firstPackets.wrap(shard.waiting.address(cell)))) {
                queue(shard, firstPackets.flowCell());
            }
        }
        return shard.waiting.extent();
    }

    /** Ends the flows of one page that have been silent for longer than its average: the oldest, in constant time. */
    private void evict(Shard shard) {
        int first = shard.flows.nextPageInTurn();
        long averageNs = 0;
        for (int cell = first; cell < first + Slab.PAGE_CELLS; cell++) {
            // Whatever the timestamps, this cannot overflow or exceed the longest silence, so a cell is always freed.
            averageNs += Math.floorDiv(silenceNs(flow.wrap(flowAddress(cell))), Slab.PAGE_CELLS);
        }
        int oldest = 0;
        for (int i = 0; i < Slab.PAGE_CELLS; i++) {
            if (silenceNs(flow.wrap(flowAddress(first + i))) >= averageNs) {
                counters[FlowCounter.EVICTED.ordinal()] += isIdle(flow) || flow.isClosed() ? 0 : 1;
                oldest |= 1 << i;
            }
        }
        removeAll(shard, first, oldest);
    }

    /** As {@link #evict}, for the flows of one page that have waited longest. */
    private void decideEarly(Shard shard) {
        int first = shard.waiting.nextPageInTurn();
        long averageNs = 0;
        for (int cell = first; cell < first + Slab.PAGE_CELLS; cell++) {
            averageNs += Math.floorDiv(waitedNs(firstPackets.wrap(shard.waiting.address(cell))), Slab.PAGE_CELLS);
        }
        for (int cell = first; cell < first + Slab.PAGE_CELLS; cell++) {
            if (waitedNs(firstPackets.wrap(shard.waiting.address(cell))) >= averageNs) {
                counters[FlowCounter.DECIDED_EARLY.ordinal()] += isOverdue(firstPackets) ? 0 : 1;
                queue(shard, firstPackets.flowCell());
            }
        }
    }

    private long silenceNs(Flow candidate) {
        return nowNs - candidate.lastClockNs();
    }

    private boolean isIdle(Flow candidate) {
        return silenceNs(candidate) > (candidate.has(Flow.OPEN_TCP) ? tcpIdleNs : otherIdleNs);
    }

    private long waitedNs(FirstPackets gathered) {
        return nowNs - gathered.firstClockNs();
    }

    private boolean isOverdue(FirstPackets gathered) {
        return waitedNs(gathered) > decisionDeadlineNs;
    }

    private long flowAddress(int cell) {
        return flowRegion + (long) cell * Flow.BYTES;
    }
}
