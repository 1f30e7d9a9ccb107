package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.FlowCounter;
import io.flowtell.internal.encoder.FlowTable;
import io.flowtell.internal.encoder.TableLayout;
import io.flowtell.internal.ringbuffer.BlockRing;
import io.flowtell.internal.ringbuffer.HeaderBlock;
import io.flowtell.internal.scheduler.Combination;
import org.agrona.concurrent.Agent;
import org.jspecify.annotations.Nullable;

/**
 * Feeds one ring's blocks to one flow table, by the {@link Crew}'s plan. It scores what it has whenever its ring is empty, so
 * batches are small and prompt on a quiet link and fill up by themselves under load.
 */
final class LiveWorker implements Agent, BlockRing.Handler {
    /** Fitting a shard can take a millisecond or two, so a busy worker does one at a time between its blocks. */
    private static final long FITTING_INTERVAL_NS = 5_000_000;

    private final int number;
    private final long flushIntervalNs;
    private final Crew crew;
    private final BlockRing ring;
    private final FlowTable table;
    private final FlowClassifier classifier;
    private final WorkMeter meter;
    private Crew.@Nullable Orders adopted;
    private Crew.@Nullable Handover awaited;
    private @Nullable TableLayout fitted;
    private boolean handledBlocks;
    private long lastFlushNs = System.nanoTime();
    private long lastFittingNs = lastFlushNs;
    private long verdictsAtFlush;

    LiveWorker(int number, Crew crew, Stages stages, FlowClassifier classifier, WorkMeter meter, long flushIntervalNs) {
        this.number = number;
        this.crew = crew;
        this.flushIntervalNs = flushIntervalNs;
        ring = stages.rings.get(number);
        table = stages.tables.get(number);
        this.classifier = classifier;
        this.meter = meter;
    }

    @Override
    public void onStart() {
        crew.join();
        ring.wakeOnPublish(Thread.currentThread());
    }

    @Override
    public int doWork() {
        if (awaited != null && !tryTakeShards(awaited)) {
            return 0;
        }
        Crew.Orders orders = crew.orders;
        if (!orders.equals(adopted)) {
            adopt(orders);
        }
        if (ring.poll(this) > 0) {
            handledBlocks = true;
        } else if (handledBlocks) {
            handledBlocks = false;
            flush(true);
        } else if (!fitOneShard() && !table.sweepOnePage() && !classifier.catchUpOneBatch()) {
            flush(true);
            return 0;
        }
        if (awaited == null) {
            doWhatIsOverdue(System.nanoTime());
        }
        return 1;
    }

    @Override
    public void onBlock(HeaderBlock block, boolean caughtUp) {
        long beginNs = meter.begin();
        table.onBlock(block, caughtUp);
        meter.end(beginNs, block.count(), table.count(FlowCounter.FLOWS));
        if (block.then() == HeaderBlock.Then.HAND_OVER) {
            awaited = crew.arrive();
        }
    }

    @Override
    public String roleName() {
        return "flowtell-worker-" + number;
    }

    private boolean tryTakeShards(Crew.Handover handover) {
        if (!handover.isComplete()) {
            return false;
        }
        table.own(number, handover.workers());
        awaited = null;
        fitted = null;
        if (number >= handover.workers()) {
            // Taking the plan up again frees the scorer.
            adopted = null;
        }
        return true;
    }

    /** The flows in the batch are ready only for the old classifier, so it still decides them. */
    private void adopt(Crew.Orders orders) {
        Combination wanted = orders.plan().combination();
        table.decideAt(
                orders.roster().model.classifiers().get(wanted.classifier()).needs(), wanted.batchSize());
        classifier.use(orders.roster(), wanted.classifier(), wanted.batchSize());
        meter.expect(orders.profile().decisionNsByRows(wanted));
        adopted = orders;
    }

    /** For a ring that is never empty. A batch is left to fill as long as batches do fill. */
    private void doWhatIsOverdue(long nowNs) {
        if (nowNs - lastFlushNs >= flushIntervalNs) {
            flush(verdicts() == verdictsAtFlush);
        }
        if (nowNs - lastFittingNs >= FITTING_INTERVAL_NS) {
            fitOneShard();
            lastFittingNs = System.nanoTime();
        }
    }

    private void flush(boolean withBatch) {
        lastFlushNs = meter.begin();
        if (withBatch) {
            table.flushBatch();
        }
        verdictsAtFlush = verdicts();
        meter.end(lastFlushNs, 0, table.count(FlowCounter.FLOWS));
        classifier.flushNews();
    }

    private boolean fitOneShard() {
        TableLayout layout = crew.layout;
        if (layout.equals(fitted)) {
            return false;
        }
        boolean more = table.fitOneShard(layout);
        fitted = more ? null : layout;
        return more;
    }

    private long verdicts() {
        return table.count(FlowCounter.VERDICTS);
    }
}
