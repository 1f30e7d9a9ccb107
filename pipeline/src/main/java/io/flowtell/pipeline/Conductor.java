package io.flowtell.pipeline;

import io.flowtell.inference.VectorWarmUp;
import io.flowtell.ringbuffer.BlockRing;
import io.flowtell.scheduler.LoadMonitor;
import io.flowtell.scheduler.Sample;
import io.flowtell.scheduler.Scheduler;
import io.flowtell.scheduler.Switch;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.agrona.concurrent.Agent;
import org.jspecify.annotations.Nullable;

/** Samples a live pipeline, asks the scheduler, and gives the {@link Crew} its orders. It never touches a packet or a flow. */
final class Conductor implements Agent {
    /** Well within what a ring holds at the rate of the cheapest classifier. */
    static final long INTERVAL_NS = 10_000_000;

    /** From this share of a core on, scoring is worth the second that compiling the vector kernel takes. */
    private static final double LOAD_WORTH_VECTORS = 0.2;

    /** The thread that reads the source. While none does, there is nothing to schedule. */
    volatile @Nullable Thread captureThread;

    final AtomicLong switches = new AtomicLong();

    private final List<BlockRing> rings;
    private final List<WorkMeter> meters;
    private final Crew crew;
    private final Scheduler scheduler;
    private final MemoryFollower memory;
    private final ScheduleListener listener;
    private final LoadMonitor monitor;
    private long captureNs;
    private long lastThreadNs = -1;

    Conductor(
            Stages stages,
            List<WorkMeter> meters,
            LiveWorker.Setting setting,
            Scheduler scheduler,
            MemoryFollower memory,
            int cores,
            ScheduleListener listener) {
        rings = stages.rings;
        this.meters = meters;
        crew = setting.crew();
        this.scheduler = scheduler;
        this.memory = memory;
        this.listener = listener;
        monitor = new LoadMonitor(setting.model().classifiers().size(), cores, rings.size(), sample());
    }

    @Override
    public int doWork() {
        Thread thread = captureThread;
        if (thread == null) {
            return 0;
        }
        countCaptureTime(thread);
        Sample sample = sample();
        memory.update(sample.nowNs(), listener);
        crew.layout = memory.layout();
        monitor.add(sample, scheduler.plan());
        Switch change = scheduler.update(sample.nowNs(), monitor.conditions(memory.workerBytes()));
        if (change != null) {
            crew.plan = change.to();
            switches.incrementAndGet();
            listener.onSwitch(change);
        }
        if (monitor.scoringLoad() >= LOAD_WORTH_VECTORS) {
            VectorWarmUp.start();
        }
        return 0;
    }

    @Override
    public String roleName() {
        return "flowtell-conductor";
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
