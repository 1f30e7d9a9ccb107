package io.flowtell.pipeline;

import io.flowtell.encoder.FlowCounter;
import io.flowtell.encoder.FlowTable;
import io.flowtell.encoder.TableLayout;
import io.flowtell.inference.Model;
import io.flowtell.ringbuffer.BlockRing;
import io.flowtell.ringbuffer.HeaderBlock;
import io.flowtell.scheduler.Combination;
import io.flowtell.scheduler.Plan;
import io.flowtell.scheduler.Profile;
import org.agrona.concurrent.Agent;
import org.jspecify.annotations.Nullable;

/**
 * Feeds one ring's blocks to one flow table, by the {@link Crew}'s plan. It scores what it has whenever its ring is empty, so
 * batches are small and prompt on a quiet link and fill up by themselves under load.
 */
final class LiveWorker implements Agent, BlockRing.Handler {
    /** Fitting a shard can take a millisecond or two, so a busy worker does one at a time between its blocks. */
    private static final long FITTING_INTERVAL_NS = 5_000_000;

    /** What all workers of a pipeline have in common. */
    record Setting(Model model, Profile profile, Crew crew, long flushIntervalNs) {}

    private final int number;
    private final Setting setting;
    private final Crew crew;
    private final BlockRing ring;
    private final FlowTable table;
    private final FlowClassifier classifier;
    private final WorkMeter meter;
    private @Nullable Combination combination;
    private Crew.@Nullable Handover awaited;
    private @Nullable TableLayout fitted;
    private boolean handledBlocks;
    private long lastFlushNs = System.nanoTime();
    private long lastFittingNs = lastFlushNs;
    private long verdictsAtFlush;

    LiveWorker(int number, Setting setting, Stages stages, FlowClassifier classifier, WorkMeter meter) {
        this.number = number;
        this.setting = setting;
        crew = setting.crew();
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
        Plan plan = crew.plan;
        if (!plan.combination().equals(combination)) {
            adopt(plan.combination());
        }
        if (ring.poll(this) > 0) {
            handledBlocks = true;
        } else if (handledBlocks) {
            handledBlocks = false;
            flush(true);
        } else if (!fitOneShard() && !table.sweepOnePage()) {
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
            combination = null;
        }
        return true;
    }

    /** The flows in the batch are ready only for the old classifier, so it still decides them. */
    private void adopt(Combination wanted) {
        table.decideAt(setting.model().classifiers().get(wanted.classifier()).needs(), wanted.batchSize());
        classifier.use(wanted.classifier(), wanted.batchSize());
        meter.expect(setting.profile().decisionNsByRows(wanted));
        combination = wanted;
    }

    /** For a ring that is never empty. A batch is left to fill as long as batches do fill. */
    private void doWhatIsOverdue(long nowNs) {
        if (nowNs - lastFlushNs >= setting.flushIntervalNs()) {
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
