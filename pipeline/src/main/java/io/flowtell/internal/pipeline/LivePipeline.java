package io.flowtell.internal.pipeline;

import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.capture.PacketTap;
import io.flowtell.internal.encoder.Feature;
import io.flowtell.internal.inference.Model;
import io.flowtell.internal.scheduler.Conditions;
import io.flowtell.internal.scheduler.Goal;
import io.flowtell.internal.scheduler.HostMemory;
import io.flowtell.internal.scheduler.MemoryGovernor;
import io.flowtell.internal.scheduler.Plan;
import io.flowtell.internal.scheduler.Policy;
import io.flowtell.internal.scheduler.Profile;
import io.flowtell.internal.scheduler.Scheduler;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Labels the flows of a source that cannot wait. A scheduler fits classifier, batch size and workers to the load and the
 * memory, and packets that still find no room are dropped and counted. The thread that calls {@link #run} is the capture
 * thread; the methods belong to it unless they say otherwise.
 */
public final class LivePipeline implements AnyPipeline {
    /** A flow may wait one such interval in a block and two in a batch, and must still be scored in time. */
    private static final int FLUSHES_PER_MAX_LATENCY = 8;

    /** Only for a worker without shards: any other is woken by its ring. */
    private static final long WORKER_SLEEP_NS = 200_000_000;

    final Crew crew;

    private final Stages stages;
    private final MemoryFollower memory;
    private final Conductor conductor;
    private final LiveCapture capture;
    private final long mostBytes;
    private final VerdictNames names;
    private final Goal goal;
    private final List<WorkMeter> meters = new ArrayList<>();
    private final LiveBudget shares;
    private final List<Feature> windowInputs;

    /**
     * Starts the threads.
     *
     * @param settings their workers, batch size and memory are the most that the scheduler may use; workers are also
     *     bounded by the cores
     * @param sinks asked once for each possible worker, here
     * @throws IllegalArgumentException if the memory is too little, naming the least that would do
     */
    public LivePipeline(Model model, PipelineSettings settings, Scheduling scheduling, Supplier<VerdictSink> sinks) {
        this(model, new VerdictNames(model), settings, scheduling, sinks);
    }

    /** With the names that the sinks go by, which {@link #replaceModel} adds to. */
    public LivePipeline(
            Model model,
            VerdictNames names,
            PipelineSettings settings,
            Scheduling scheduling,
            Supplier<VerdictSink> sinks) {
        this(
                model,
                names,
                settings,
                scheduling,
                sinks,
                Runtime.getRuntime().availableProcessors(),
                new HostMemory()::spareBytes);
    }

    LivePipeline(
            Model model,
            VerdictNames names,
            PipelineSettings settings,
            Scheduling scheduling,
            Supplier<VerdictSink> sinks,
            int cores,
            LongSupplier spareBytes) {
        this.names = names;
        goal = scheduling.goal();
        Roster roster = new Roster(model, names);
        // The system refuses to reserve more than it has, even untouched.
        long allBytes = MemoryGovernor.budget(settings.memoryBytes(), new HostMemory().totalBytes());
        long windowBytes = WindowClassifier.share(model, MemoryGovernor.budget(allBytes, spareBytes.getAsLong()));
        mostBytes = allBytes - windowBytes;
        windowInputs = model.readsWindows() ? model.best().inputs() : List.of();
        long budgetBytes = MemoryGovernor.budget(mostBytes, spareBytes.getAsLong());
        int workers = Math.clamp(settings.workers(), 1, model.votesInGroups() || model.readsWindows() ? 1 : cores);
        shares = LiveBudget.fit(model, scheduling, settings.withWorkers(workers), budgetBytes);
        Footprint footprint = shares.footprint();
        Scheduler scheduler = new Scheduler(
                new Policy(shares.profile(), scheduling.goal()),
                Conditions.ideal(0, footprint.workers(), shares.workerBytes(budgetBytes)),
                System.nanoTime());
        Plan plan = scheduler.plan();

        List<FlowClassifier> classifiers = new ArrayList<>();
        for (int i = 0; i < footprint.workers(); i++) {
            meters.add(new WorkMeter());
            classifiers.add(new FlowClassifier(
                    roster,
                    plan.combination().classifier(),
                    plan.combination().batchSize(),
                    windowBytes,
                    0,
                    sinks.get(),
                    meters.get(i)));
        }
        long offHeapBytes = mostBytes - shares.workerBytes(mostBytes);
        stages = new Stages(footprint, offHeapBytes, classifiers, plan.workers(), settings.hashSeed());
        try {
            memory = new MemoryFollower(shares, stages, spareBytes, mostBytes, budgetBytes);
            crew = new Crew(footprint.workers(), new Crew.Orders(roster, shares.profile(), plan), memory.layout());
            long flushIntervalNs = scheduling.goal().maxLatency().toNanos() / FLUSHES_PER_MAX_LATENCY;

            capture = new LiveCapture(stages, crew, flushIntervalNs);
            conductor = new Conductor(stages, meters, crew, scheduler, memory, cores, scheduling);
            for (int i = 0; i < footprint.workers(); i++) {
                stages.threads.startSleeping(
                        new LiveWorker(i, crew, stages, classifiers.get(i), meters.get(i), flushIntervalNs),
                        WORKER_SLEEP_NS);
            }
            stages.threads.startSleeping(conductor, Conductor.INTERVAL_NS);
        } catch (RuntimeException | Error e) {
            stages.close();
            throw e;
        }
    }

    /**
     * As {@link Pipeline#run}, but it never waits for the workers before the source's end. While the source has no
     * packets, it should call {@link PacketHandler#onSilence} every few milliseconds.
     */
    @Override
    public void run(PacketSource source) throws IOException {
        conductor.captureThread = Thread.currentThread();
        try {
            stages.read(source, capture, capture::afterPoll);
        } finally {
            conductor.captureThread = null;
        }
    }

    /** Adds a tap for the packets of every later run; null adds none. It must never wait. */
    public void tap(@Nullable PacketTap tap) {
        stages.dispatcher.tap(tap);
    }

    /** The scheduler's present choice. Any thread may ask. */
    public Plan plan() {
        return crew.orders.plan();
    }

    /**
     * Has another model decide the flows from some milliseconds on. No packet and no flow is lost, and decided flows keep
     * their labels. Any thread may call it.
     *
     * @throws IllegalArgumentException if it has other flow rules, or reads more than the table keeps
     */
    public void replaceModel(Model model, Profile profile) {
        LiveBudget next = sharesFor(model, profile);
        conductor.replaceModel(new Conductor.Replacement(new Roster(model, names), next));
    }

    /** Throws what {@link #replaceModel} would, and changes nothing. */
    public void checkModel(Model model, Profile profile) {
        sharesFor(model, profile);
    }

    /** How much of its off-heap memory it has put to use, by its own account. Any thread may ask. */
    public long heldBytes() {
        return memory.heldBytes;
    }

    /** During a run: for how long the slowest of its threads has shown no progress. Any thread may ask. */
    public long stalledNs() {
        long nowNs = System.nanoTime();
        long longest = nowNs - capture.lastFlushNs();
        for (WorkMeter meter : meters) {
            longest = Math.max(longest, nowNs - meter.aliveNs.get());
        }
        return longest;
    }

    /** What it may use now, which is less than the settings' memory while the system is short. Any thread may ask. */
    public long budgetBytes() {
        return memory.budgetBytes();
    }

    /**
     * Changes the memory, up to that of the settings. Within about a second the table has shrunk, ending its oldest flows if
     * it must, and the system has the pages back. Any thread may call it.
     */
    public void limitMemory(long bytes) {
        memory.limitBytes = Math.min(bytes, mostBytes);
    }

    /** As {@link #heldBytes}, but from the system, page by page, which is slow. Any thread may ask, until {@link #close}. */
    public long residentBytes() {
        return stages.budget.residentBytes();
    }

    /** The totals of all runs so far. Any thread may ask; during a run they are recent, and need not add up. */
    @Override
    public Statistics statistics() {
        return stages.statistics(conductor.switches.get());
    }

    /** Stops the threads and frees the off-heap memory. */
    @Override
    public void close() {
        stages.close();
    }

    private LiveBudget sharesFor(Model model, Profile profile) {
        if (!windowInputs.equals(model.readsWindows() ? model.best().inputs() : List.of())) {
            throw new IllegalArgumentException(
                    "it reads other sequences of flows than the running model; restart to use it");
        }
        return shares.serving(model, profile, goal);
    }
}
