package io.flowtell.internal.pipeline;

import io.flowtell.internal.inference.VectorWarmUp;
import io.flowtell.internal.ringbuffer.BlockRing;
import io.flowtell.internal.scheduler.Conditions;
import io.flowtell.internal.scheduler.Goal;
import io.flowtell.internal.scheduler.LoadMonitor;
import io.flowtell.internal.scheduler.Policy;
import io.flowtell.internal.scheduler.Sample;
import io.flowtell.internal.scheduler.Scheduler;
import io.flowtell.internal.scheduler.Switch;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.agrona.concurrent.Agent;
import org.jspecify.annotations.Nullable;

/** Samples a live pipeline, asks the scheduler, and gives the {@link Crew} its orders. It never touches a packet or a flow. */
final class Conductor implements Agent {
    /** Well within what a ring holds at the rate of the cheapest classifier. */
    static final long INTERVAL_NS = 10_000_000;

    /** From this share of a core on, scoring is worth the second that compiling the vector kernel takes. */
    private static final double LOAD_WORTH_VECTORS = 0.2;

    /** More than the first, interpreted batches of a quiet run last. */
    private static final int TURNS_WORTH_VECTORS = 30;

    private static final int QUIET_TURNS_A_SAMPLE = 10;

    record Replacement(Roster roster, LiveBudget shares) {}

    /** The thread that reads the source. While none does, there is nothing to schedule. */
    volatile @Nullable Thread captureThread;

    final AtomicLong switches = new AtomicLong();

    private final List<BlockRing> rings;
    private final List<WorkMeter> meters;
    private final Crew crew;
    private final Goal goal;
    private final int cores;
    private final MemoryFollower memory;
    private final ScheduleListener listener;
    private final AtomicReference<@Nullable Replacement> replacement = new AtomicReference<>();
    private Scheduler scheduler;
    private LoadMonitor monitor;
    private long lastOffered;
    private long quietTurns;
    private long busyTurns;
    private long captureNs;
    private long lastThreadNs = -1;

    Conductor(
            Stages stages,
            List<WorkMeter> meters,
            Crew crew,
            Scheduler scheduler,
            MemoryFollower memory,
            int cores,
            Scheduling scheduling) {
        rings = stages.rings;
        this.meters = meters;
        this.crew = crew;
        this.cores = cores;
        goal = scheduling.goal();
        this.scheduler = scheduler;
        this.memory = memory;
        listener = scheduling.listener();
        monitor = newMonitor();
    }

    /** Any thread may call it. */
    void replaceModel(Replacement next) {
        replacement.set(next);
    }

    @Override
    public int doWork() {
        Thread thread = captureThread;
        if (thread == null) {
            return 0;
        }
        if (isQuiet()) {
            return 0;
        }
        countCaptureTime(thread);
        Sample sample = sample();
        if (replacement.get() != null && memory.isSettled()) {
            adopt(Objects.requireNonNull(replacement.getAndSet(null)), sample.nowNs());
            return 0;
        }
        memory.update(sample.nowNs(), listener);
        crew.layout = memory.layout();
        monitor.add(sample, scheduler.plan());
        Switch change = scheduler.update(sample.nowNs(), monitor.conditions(memory.workerBytes()));
        if (change != null) {
            crew.orders = crew.orders.with(change.to());
            switches.incrementAndGet();
            listener.onSwitch(change);
        }
        busyTurns = monitor.scoringLoad() >= LOAD_WORTH_VECTORS ? busyTurns + 1 : 0;
        if (busyTurns == TURNS_WORTH_VECTORS) {
            VectorWarmUp.start();
        }
        return 0;
    }

    @Override
    public String roleName() {
        return "flowtell-conductor";
    }

    /** While no packet comes, most turns are left out: they would be most of what an idle run costs. */
    private boolean isQuiet() {
        long offered = 0;
        boolean queued = false;
        for (BlockRing ring : rings) {
            offered += ring.publishedRecords() + ring.droppedRecords();
            queued |= ring.depth() > 0;
        }
        quietTurns = offered == lastOffered && !queued ? quietTurns + 1 : 0;
        lastOffered = offered;
        return quietTurns % QUIET_TURNS_A_SAMPLE != 0;
    }

    /** The load is known, but how the new classifiers differ from their profile is not. */
    private void adopt(Replacement next, long nowNs) {
        memory.divideBy(next.shares());
        Conditions load = monitor.conditions(memory.workerBytes());
        scheduler = new Scheduler(
                new Policy(next.shares().profile(), goal),
                new Conditions(
                        load.flowsPerSecond(), load.packetLoad(), load.cores(), load.memoryBytes(), _ -> 1, false),
                nowNs);
        crew.orders = new Crew.Orders(next.roster(), next.shares().profile(), scheduler.plan());
        monitor = newMonitor();
    }

    private LoadMonitor newMonitor() {
        return new LoadMonitor(crew.orders.roster().model.classifiers().size(), cores, rings.size(), sample());
    }

    private Sample sample() {
        long nowNs = System.nanoTime();
        long handled = total(meter -> meter.packets);
        long published = 0;
        long dropped = 0;
        double depth = 0;
        for (BlockRing ring : rings) {
            published += ring.publishedRecords();
            dropped += ring.droppedRecords();
            depth = Math.max(depth, ring.depth());
        }
        return new Sample(
                nowNs,
                published + dropped,
                handled,
                published - handled,
                depth,
                total(meter -> meter.flows),
                total(meter -> meter.packetWorkNs),
                total(meter -> meter.scoringNs),
                total(meter -> meter.profiledNs),
                captureNs);
    }

    private long total(Function<WorkMeter, AtomicLong> counter) {
        long total = 0;
        for (WorkMeter meter : meters) {
            total += counter.apply(meter).get();
        }
        return total;
    }

    /** The JVM gives -1 for a thread whose time it does not know. */
    private void countCaptureTime(Thread thread) {
        long threadNs = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId());
        captureNs += lastThreadNs < 0 ? 0 : Math.max(0, threadNs - lastThreadNs);
        lastThreadNs = threadNs;
    }
}
