package io.flowtell.internal.encoder;

import io.flowtell.internal.capture.TcpFlags;
import io.flowtell.internal.ringbuffer.BlockRing;
import io.flowtell.internal.ringbuffer.ExportedRecord;
import io.flowtell.internal.ringbuffer.FlowHash;
import io.flowtell.internal.ringbuffer.FlowKey;
import io.flowtell.internal.ringbuffer.HeaderBlock;
import io.flowtell.internal.ringbuffer.HeaderRecord;
import io.flowtell.internal.ringbuffer.Losses;

/**
 * Follows the flows of one worker's shards, from first packet to verdict to end. It allocates nothing for them, and every
 * method but {@link #count} runs on the worker's thread.
 *
 * <p>What happens to a flow depends only on its own packets and their clock, never on block or batch boundaries, so
 * verdicts are the same for any number of workers until the table is full.
 *
 * <p>If the needs {@link PacketNeeds#decidesAtEnd decide at the end}, a flow waits for all its life, and a copy of each record
 * joins the batch as it ends. An exporter's records of the two directions make one flow, which ends with the second.
 */
public final class FlowTable implements BlockRing.Handler {
    private final TableMemory memory;
    private final Shard[] shardByNumber;
    private final long flowRegion;
    private final long tcpIdleNs;
    private final long otherIdleNs;
    private final long activeTimeoutNs;
    private final long decisionDeadlineNs;
    private final FlowBatch batch;
    private final FlowListener listener;
    private final boolean countsTraffic;
    private final Losses losses;
    private final Flow flow = new Flow();
    private final Flow decided = new Flow();
    private final FirstPackets firstPackets;
    private final boolean decidesAtEnd;
    private final RecordStatistics statistics;
    private final LookAhead lookAhead;
    private final Housekeeping housekeeping;
    private final long[] counters = new long[FlowCounter.values().length];
    private long nowNs;
    private long toldSweptNs;
    private boolean pairsRecords;

    /** It has no shards until {@link #own} gives it some. */
    public FlowTable(TableMemory memory, FlowBatch batch, FlowListener listener, Losses losses) {
        this.memory = memory;
        shardByNumber = memory.shards();
        flowRegion = shardByNumber[0].flows.address(Slab.NONE);
        FlowRules rules = memory.rules;
        tcpIdleNs = rules.tcpIdle().toNanos();
        otherIdleNs = rules.otherIdle().toNanos();
        activeTimeoutNs = rules.activeTimeout().toNanos();
        decisionDeadlineNs = rules.decisionDeadline().toNanos();
        firstPackets = new FirstPackets(memory.needs, rules);
        decidesAtEnd = memory.needs.decidesAtEnd();
        statistics = new RecordStatistics(memory.needs, flow);
        lookAhead = new LookAhead(shardByNumber);
        this.batch = batch;
        this.listener = listener;
        countsTraffic = listener.countsTraffic();
        this.losses = losses;
        housekeeping = new Housekeeping(this, lookAhead, firstPackets);
    }

    /** Recent for any thread, and exact once the worker's ring has drained. */
    public long count(FlowCounter counter) {
        return counters[counter.ordinal()];
    }

    /** Takes the shards of one worker among so many. Their last owners must have handled their hand-over. */
    public void own(int worker, int workers) {
        housekeeping.cover(memory.ownedBy(worker, workers));
    }

    /**
     * Scores what is in the batch, and then changes when a flow is ready and when the batch is full.
     *
     * @param awaited no more than the table keeps
     */
    public void decideAt(PacketNeeds awaited, int batchSize) {
        flushBatch();
        if (!decidesAtEnd) {
            firstPackets.await(awaited);
        }
        batch.limit(batchSize);
    }

    /** Fits one more shard to the layout, and ends the oldest flows if they have no room; false if all are fitted. */
    public boolean fitOneShard(TableLayout layout) {
        return housekeeping.fitOneShard(layout);
    }

    /** For a worker with time to spare: looks for timeouts in a few dozen flows. False if there is no need. */
    public boolean sweepOnePage() {
        boolean swept = housekeeping.sweepOnePage();
        tellOfSweep();
        return swept;
    }

    @Override
    public void onBlock(HeaderBlock block, boolean caughtUp) {
        long flowsBefore = count(FlowCounter.FLOWS);
        for (int start = 0; start < block.count(); start += LookAhead.RECORDS) {
            onPackets(block, start, Math.min(LookAhead.RECORDS, block.count() - start));
        }
        nowNs = block.clockNs();
        HeaderBlock.Then then = block.then();
        if (then == HeaderBlock.Then.END_FLOWS) {
            housekeeping.endAll();
            if (decidesAtEnd) {
                flushBatch();
                listener.onRecordsOver();
            }
        }
        housekeeping.sweepAfter(count(FlowCounter.FLOWS) - flowsBefore, block.count());
        boolean pauses = caughtUp && then == HeaderBlock.Then.PAUSE;
        if (pauses) {
            housekeeping.sweepAll();
        }
        tellOfSweep();
        if (pauses || then == HeaderBlock.Then.HAND_OVER) {
            flushBatch();
            listener.onPause();
        }
    }

    private void tellOfSweep() {
        if (decidesAtEnd && housekeeping.idleSweptNs() != toldSweptNs) {
            toldSweptNs = housekeeping.idleSweptNs();
            flushBatch();
            listener.onRecordsBefore(toldSweptNs - Math.max(tcpIdleNs, otherIdleNs));
        }
    }

    private void onPackets(HeaderBlock block, int start, int count) {
        int[] likelyCells = lookAhead.fetch(block, start, count);
        for (int i = 0; i < count; i++) {
            long record = block.record(start + i);
            if (HeaderRecord.isExported(record)) {
                onExported(record, likelyCells[i]);
            } else {
                onPacket(record, likelyCells[i]);
            }
        }
    }

    private void onPacket(long record, int likelyCell) {
        int hash = HeaderRecord.hash(record);
        int tcpFlags = HeaderRecord.tcpFlags(record);
        Shard shard = shardByNumber[FlowHash.shard(hash)];
        nowNs = HeaderRecord.clockNs(record);
        int cell = find(shard, record, likelyCell);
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
            cell = begin(shard, record, Connections.openingMarks(record), Connections.openingSequence(record));
        }
        if ((tcpFlags & (TcpFlags.FIN | TcpFlags.RST)) != 0) {
            Connections.noteClosing(flow, record);
        }
        if (flow.stage() != Flow.WAITING) {
            countAfterWaiting(record);
        } else if (decidesAtEnd) {
            measure(shard, record);
        } else {
            gather(shard, cell, record);
        }
    }

    private void onExported(long record, int likelyCell) {
        Shard shard = shardByNumber[FlowHash.shard(HeaderRecord.hash(record))];
        nowNs = HeaderRecord.clockNs(record);
        pairsRecords = true;
        int cell = find(shard, record, likelyCell);
        if (cell != Slab.NONE) {
            flow.wrap(flowAddress(cell));
            if (!isIdle(flow) && Pairing.completes(flow, record)) {
                if (flow.stage() == Flow.WAITING) {
                    flow.setClient(Pairing.client(flow, record));
                }
                countExported(shard, record);
                remove(shard, cell);
                return;
            }
            remove(shard, cell);
        }
        begin(shard, record, Pairing.openingMarks(record), Pairing.note(record));
        countExported(shard, record);
    }

    private int find(Shard shard, long record, int likelyCell) {
        long key = HeaderRecord.key(record);
        // The packets since the look-ahead may have begun or ended this very flow.
        boolean found = likelyCell != Slab.NONE
                && shard.flows.isInUse(likelyCell)
                && FlowKey.equal(key, Flow.key(flowAddress(likelyCell)));
        return found ? likelyCell : shard.index.find(HeaderRecord.hash(record), key);
    }

    private void countExported(Shard shard, long record) {
        flow.countExported(record);
        if (decidesAtEnd) {
            statisticsOfFlow(shard)
                    .setSpan(
                            HeaderRecord.senderSide(record),
                            HeaderRecord.timestampNs(record),
                            ExportedRecord.endNs(record));
        } else if (countsTraffic && flow.stage() == Flow.DECIDED) {
            listener.onTraffic(flow.label(), ExportedRecord.packets(record), ExportedRecord.bytes(record));
        }
    }

    private void measure(Shard shard, long record) {
        statisticsOfFlow(shard).addPacket(record);
        flow.count(record);
        if (firstPackets.keepsPackets() && !firstPackets.isComplete() && !isOverdue(firstPackets)) {
            firstPackets.add(record, HeaderRecord.senderSide(record) ^ flow.client());
        }
    }

    /** Also leaves {@link #firstPackets} on the cell of {@link #flow}. */
    private RecordStatistics statisticsOfFlow(Shard shard) {
        return statistics.wrap(
                firstPackets.wrap(shard.waiting.address(flow.slot())).statistics());
    }

    private void countAfterWaiting(long record) {
        flow.count(record);
        if (countsTraffic && flow.stage() == Flow.DECIDED) {
            listener.onTraffic(flow.label(), HeaderRecord.count(record), HeaderRecord.ipLength(record));
        }
    }

    /** Leaves {@link #flow} on the new flow. */
    private int begin(Shard shard, long record, int marks, int openingSequence) {
        if (shard.flows.isFull()) {
            housekeeping.evict(shard);
        }
        if (shard.waiting.isFull()) {
            housekeeping.decideEarly(shard);
        }
        int cell = shard.flows.allocate();
        int waitingCell = shard.waiting.allocate();
        shard.index.add(HeaderRecord.hash(record), cell);
        firstPackets.wrap(shard.waiting.address(waitingCell)).begin(cell, nowNs);
        flow.wrap(flowAddress(cell)).begin(record, marks, openingSequence, waitingCell);
        if (decidesAtEnd) {
            statisticsOfFlow(shard).clear();
        }
        add(FlowCounter.FLOWS, 1);
        return cell;
    }

    private void gather(Shard shard, int cell, long record) {
        firstPackets.wrap(shard.waiting.address(flow.slot()));
        // An overdue flow is decided as a sweep would have decided it: without this packet.
        if (isOverdue(firstPackets)) {
            queue(shard, cell);
            countAfterWaiting(record);
            return;
        }
        flow.count(record);
        firstPackets.add(record, HeaderRecord.senderSide(record) ^ flow.client());
        if (firstPackets.isComplete() || flow.isClosed()) {
            flow.mark(Flow.READY_BY_PACKET);
            queue(shard, cell);
        }
    }

    /** Moves a waiting flow to the batch, and leaves {@link #flow} on it. */
    void queue(Shard shard, int cell) {
        int waitingCell = flow.wrap(flowAddress(cell)).slot();
        stopWaiting(shard);
        flow.enter(Flow.QUEUED, batch.add(cell, flow, firstPackets));
        shard.waiting.free(waitingCell);
        if (batch.isFull()) {
            flushBatch();
        }
    }

    /** Puts a copy of the record of {@link #flow}, which is over, in the batch. */
    private void queueRecord(Shard shard, byte stage) {
        stopWaiting(shard);
        int row = batch.add(Slab.NONE, flow, firstPackets);
        batch.flow(row).enter(stage, row);
        if (batch.isFull()) {
            flushBatch();
        }
    }

    /** Leaves {@link #firstPackets} on the cell of {@link #flow}. */
    private void stopWaiting(Shard shard) {
        flow.notePacketsAtDecision();
        firstPackets.wrap(shard.waiting.address(flow.slot()));
        if (losses.hit(flow.hash(), firstPackets.firstClockNs(), nowNs)) {
            flow.mark(Flow.OPAQUE);
            add(FlowCounter.DAMAGED, 1);
        }
    }

    /** Has the listener decide the flows that are ready, however few. */
    public void flushBatch() {
        if (batch.size() == 0) {
            return;
        }
        listener.onBatch(batch);
        for (int row = 0; row < batch.size(); row++) {
            Flow copy = batch.flow(row);
            int cell = batch.liveCell(row);
            Flow latest = cell == Slab.NONE ? copy : decided.wrap(flowAddress(cell));
            if (countsTraffic) {
                listener.onTraffic(copy.label(), latest.packets(), latest.bytes());
            }
            if (cell == Slab.NONE) {
                emitRecord(copy);
            } else {
                latest.decide(copy.label(), copy.confidence(), copy.classifier());
                latest.enter(Flow.DECIDED, 0);
            }
        }
        add(FlowCounter.VERDICTS, batch.size());
        batch.clear();
    }

    private void cutRecord(Shard shard, int cell, long record) {
        if (decidesAtEnd) {
            queueRecord(shard, Flow.CUT);
            firstPackets.begin(cell, nowNs);
            statisticsOfFlow(shard).clear();
            if (!HeaderRecord.isOpaque(record)) {
                flow.unmark(Flow.OPAQUE);
            }
        } else {
            cutDecidedRecord(shard, cell);
        }
        flow.mark(Flow.CONTINUED);
        flow.beginRecord(record);
    }

    private void cutDecidedRecord(Shard shard, int cell) {
        if (flow.stage() == Flow.WAITING) {
            queue(shard, cell);
        }
        if (flow.stage() == Flow.QUEUED) {
            flushBatch();
        }
        flow.enter(Flow.CUT, 0);
        emitRecord(flow);
        flow.enter(Flow.DECIDED, 0);
    }

    /** @param unlessIdle why it ends, if not by its silence */
    void end(Shard shard, int cell, Ending unlessIdle) {
        flow.wrap(flowAddress(cell));
        flow.end(pairsRecords ? Ending.UNKNOWN : isIdle(flow) ? Ending.TIMEOUT : unlessIdle);
        if (decidesAtEnd) {
            queueRecord(shard, Flow.QUEUED);
            shard.waiting.free(flow.slot());
            return;
        }
        if (flow.stage() == Flow.WAITING) {
            queue(shard, cell);
        }
        if (flow.stage() == Flow.QUEUED) {
            batch.adopt(flow.slot(), flow);
        } else {
            emitRecord(flow);
        }
    }

    private void emitRecord(Flow ended) {
        add(FlowCounter.FLOW_PACKETS, ended.packets());
        listener.onRecord(ended);
    }

    void remove(Shard shard, int cell) {
        end(shard, cell, Ending.FORCED);
        shard.index.remove(flow.hash(), cell);
        shard.flows.free(cell);
    }

    void add(FlowCounter counter, long amount) {
        counters[counter.ordinal()] += amount;
    }

    long nowNs() {
        return nowNs;
    }

    long silenceNs(Flow candidate) {
        return nowNs - candidate.lastClockNs();
    }

    boolean isIdle(Flow candidate) {
        return silenceNs(candidate) > (candidate.has(Flow.OPEN_TCP) ? tcpIdleNs : otherIdleNs);
    }

    boolean decidesAtEnd() {
        return decidesAtEnd;
    }

    /** Whether ending it now loses nothing. An exporter's record is never open, but still awaits the other direction. */
    boolean isOver(Flow candidate) {
        return isIdle(candidate) || (candidate.isClosed() && !pairsRecords);
    }

    long waitedNs(FirstPackets gathered) {
        return nowNs - gathered.firstClockNs();
    }

    boolean isOverdue(FirstPackets gathered) {
        return waitedNs(gathered) > decisionDeadlineNs;
    }

    private long flowAddress(int cell) {
        return flowRegion + (long) cell * Flow.BYTES;
    }
}
