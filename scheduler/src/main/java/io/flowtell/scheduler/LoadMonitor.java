package io.flowtell.scheduler;

/**
 * Turns samples of a running pipeline into {@link Conditions}. The rate is that at which packets are offered, so it stays
 * true while they are dropped. It also learns how far each classifier is from its profile. Owned by one thread.
 */
public final class LoadMonitor {
    /** Rates and costs are averaged over about this long. */
    private static final double SMOOTHING_NS = 100e6;

    /** What has queued up should be gone in this time. */
    private static final double DRAIN_SECONDS = 0.25;

    private static final double LAGGING_DEPTH = 0.125;

    /** This much scoring replaces most of what was known of a slowdown. So a few cold batches on a quiet link say little. */
    private static final double EVIDENCE_NS = 30e6;

    /** A slowdown fades, since its cause (the JIT compiler, a neighbour) may pass while the classifier is not in use. */
    private static final double FADING_NS = 10e9;

    /** The capture thread never gets all of a core that workers want too. */
    private static final double LEAST_CORES = 0.25;

    private final int cores;
    private final int mostWorkers;
    private final double[] logSlowdowns;
    private Sample last;
    private int classifier;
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
        logSlowdowns = new double[classifiers];
        last = first;
    }

    /** @param plan the one in force since the sample before */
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
        packetWorkNs = kept * packetWorkNs + Math.clamp(sample.packetWorkNs() - last.packetWorkNs(), 0, mostWorkNs);

        for (int i = 0; i < logSlowdowns.length; i++) {
            logSlowdowns[i] *= logSlowdowns[i] > 0 ? Math.exp(-elapsedNs / FADING_NS) : 1;
        }
        classifier = plan.combination().classifier();
        long profiledNs = sample.profiledNs() - last.profiledNs();
        if (scoringNs > 0 && profiledNs > 0) {
            double surprise = Math.clamp(Math.log(scoringNs / profiledNs) - logSlowdowns[classifier], -1, 1);
            logSlowdowns[classifier] += surprise * -Math.expm1(-Math.min(scoringNs, mostWorkNs) / EVIDENCE_NS);
        }
        last = sample;
    }

    /** Whether packets are queueing up. */
    public boolean isLagging() {
        return last.ringDepth() >= LAGGING_DEPTH;
    }

    /** How many workers scoring has lately kept busy. */
    public double scoringLoad() {
        return scoringLoad;
    }

    /** @param memoryBytes what the workers may use */
    public Conditions conditions(long memoryBytes) {
        boolean lagging = isLagging();
        double packetsPerSecond =
                Math.max(offeredPerSecond, lagging ? latestPerSecond : 0) + last.queuedPackets() / DRAIN_SECONDS;
        double scale = packets >= 1 ? packetsPerSecond / packets : 0;
        double[] slowdowns = new double[logSlowdowns.length];
        for (int i = 0; i < slowdowns.length; i++) {
            // There is no time to find out that whatever slows this classifier slows the cheaper ones too.
            boolean shared = lagging && i > classifier;
            slowdowns[i] = Math.exp(shared ? Math.max(logSlowdowns[i], logSlowdowns[classifier]) : logSlowdowns[i]);
        }
        return new Conditions(
                scale * flows,
                scale * packetWorkNs / 1e9,
                Math.clamp(cores - captureLoad, LEAST_CORES, mostWorkers),
                memoryBytes,
                i -> slowdowns[i]);
    }
}
