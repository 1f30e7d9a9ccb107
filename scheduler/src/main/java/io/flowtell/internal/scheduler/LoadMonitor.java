package io.flowtell.internal.scheduler;

/**
 * Turns samples of a running pipeline into {@link Conditions}. The rate is that at which packets are offered, so it stays
 * true while they are dropped.  Owned by one thread.
 */
public final class LoadMonitor {
    /** Rates and costs are averaged over about this long. */
    private static final double SMOOTHING_NS = 100e6;

    /** What has queued up should be gone in this time. */
    private static final double DRAIN_SECONDS = 0.25;

    /** What fewer packets than this cost says little about the many that may wait behind them. */
    private static final double TRUSTED_PACKETS = 200;

    private static final double LAGGING_DEPTH = 0.125;

    /** The capture thread never gets all of a core that workers want too. */
    private static final double LEAST_CORES = 0.25;

    private final int cores;
    private final int mostWorkers;
    private final Slowdowns slowdowns;
    private Sample last;

    private double offeredPerSecond;
    private double latestPerSecond;
    private double captureLoad;
    private double scoringLoad;

    // Sums that fade alike, so that their ratios are costs of a packet.
    private double packets;
    private double flows;
    private double packetWorkNs;

    public LoadMonitor(int classifiers, int cores, int mostWorkers, Sample first) {
        this.cores = cores;
        this.mostWorkers = mostWorkers;
        slowdowns = new Slowdowns(classifiers);
        last = first;
    }

    /** Takes a sample, and the plan that has been in force since the one before. */
    public void add(Sample sample, Plan plan) {
        double elapsedNs = Math.max(1, sample.nowNs() - last.nowNs());
        double kept = Math.exp(-elapsedNs / SMOOTHING_NS);
        // A worker that was kept off its core reports the whole wait at once, which says nothing about the next packet.
        double mostWorkNs = elapsedNs * plan.workers();
        double scoringNs = (double) (sample.scoringNs() - last.scoringNs());

        latestPerSecond = (sample.offeredPackets() - last.offeredPackets()) * 1e9 / elapsedNs;
        offeredPerSecond += (1 - kept) * (latestPerSecond - offeredPerSecond);
        captureLoad += (1 - kept) * ((sample.captureNs() - last.captureNs()) / elapsedNs - captureLoad);
        scoringLoad += (1 - kept) * (scoringNs / elapsedNs - scoringLoad);
        packets = kept * packets + (sample.handledPackets() - last.handledPackets());
        flows = kept * flows + (sample.flows() - last.flows());
        packetWorkNs =
                kept * packetWorkNs + Math.clamp((double) (sample.packetWorkNs() - last.packetWorkNs()), 0, mostWorkNs);

        int classifier = plan.combination().classifier();
        long profiledNs = sample.profiledNs() - last.profiledNs();
        if (scoringNs > 0 && profiledNs > 0) {
            slowdowns.observe(classifier, scoringNs / profiledNs, Math.min(scoringNs, mostWorkNs));
        }
        slowdowns.pass(elapsedNs, classifier, scoringLoad);
        last = sample;
    }

    /** How many workers scoring has lately kept busy. */
    public double scoringLoad() {
        return scoringLoad;
    }

    /** The conditions now, for workers that may use this much memory. */
    public Conditions conditions(long memoryBytes) {

        boolean lagging = last.ringDepth() >= LAGGING_DEPTH;
        double packetsPerSecond =
                Math.max(offeredPerSecond, lagging ? latestPerSecond : 0) + last.queuedPackets() / DRAIN_SECONDS;
        double handledScale = 1e9 / SMOOTHING_NS;
        double scale =
                Math.max(0, handledScale + (packetsPerSecond - handledScale * packets) / (packets + TRUSTED_PACKETS));
        return new Conditions(
                scale * flows,
                scale * packetWorkNs / 1e9,
                Math.clamp(cores - captureLoad, LEAST_CORES, mostWorkers),
                memoryBytes,
                slowdowns.snapshot(),
                lagging);
    }
}
