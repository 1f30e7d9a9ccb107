package io.flowtell.benchmarks;

import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.inference.Classifier;
import io.flowtell.internal.inference.Model;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** What one worker's verdicts were and how late they came, or the sum over several workers. */
final class VerdictTally implements Consumer<Flow> {
    /** Flows are counted in the interval in which they began. */
    static final double INTERVAL_SECONDS = 0.25;

    private static final long INTERVAL_NS = (long) (INTERVAL_SECONDS * 1e9);
    private static final int LEAD_IN_INTERVALS = (int) (Offer.LEAD_IN_SECONDS / INTERVAL_SECONDS);
    private static final long MAX_LATENCY_NS = TimeUnit.HOURS.toNanos(1);

    private final FlowTraffic traffic;
    private final int unknown;
    private final double[] f1OfClassifier;
    private final Histogram[] latenciesByLeg;
    private final int[] legOfInterval;
    private final long[] verdicts;
    private final long[] labelled;
    private final double[] f1Sums;

    /** The wall-clock time of timestamp 0, kept here since the traffic's cache line changes with every packet. */
    private long dueOffsetNs;

    private long lastVerdictNs = System.nanoTime();

    VerdictTally(Model model, Offer offer, FlowTraffic traffic) {
        this.traffic = traffic;
        unknown = model.verdictLabels().indexOf(Model.UNKNOWN);
        f1OfClassifier =
                model.classifiers().stream().mapToDouble(Classifier::f1).toArray();
        verdicts = new long[(int) Math.ceil(offer.seconds() / INTERVAL_SECONDS)];
        labelled = new long[verdicts.length];
        f1Sums = new double[verdicts.length];
        legOfInterval = IntStream.range(0, verdicts.length)
                .map(interval -> offer.legAt(interval * INTERVAL_SECONDS))
                .toArray();
        latenciesByLeg =
                offer.legs().stream().map(_ -> new Histogram(MAX_LATENCY_NS, 3)).toArray(Histogram[]::new);
    }

    /** A flow in a batch is a copy made when it became ready, so its duration ends at its last needed packet. */
    @Override
    public void accept(Flow flow) {
        lastVerdictNs = System.nanoTime();
        if (dueOffsetNs == 0) {
            dueOffsetNs = traffic.dueNs(0);
        }
        int interval = (int) Math.min(intervals() - 1, (flow.firstTimestampNs() - FlowTraffic.START_NS) / INTERVAL_NS);
        verdicts[interval]++;
        labelled[interval] += flow.label() == unknown ? 0 : 1;
        f1Sums[interval] += f1OfClassifier[flow.classifier()];
        long dueNs = dueOffsetNs + flow.firstTimestampNs() + flow.durationNs();
        latenciesByLeg[legOfInterval[interval]].recordValue(lastVerdictNs - dueNs);
    }

    void add(VerdictTally other) {
        for (int leg = 0; leg < latenciesByLeg.length; leg++) {
            latenciesByLeg[leg].add(other.latenciesByLeg[leg]);
        }
        lastVerdictNs = Math.max(lastVerdictNs, other.lastVerdictNs);
        for (int interval = 0; interval < intervals(); interval++) {
            verdicts[interval] += other.verdicts[interval];
            labelled[interval] += other.labelled[interval];
            f1Sums[interval] += other.f1Sums[interval];
        }
    }

    /** From when a flow's last needed packet was due, for the flows of the intervals that begin in a leg of the offer. */
    Histogram latencyNs(int leg) {
        return latenciesByLeg[leg];
    }

    int intervals() {
        return verdicts.length;
    }

    /** Verdicts other than unknown. */
    long labelled() {
        return Arrays.stream(labelled).sum();
    }

    long labelled(int interval) {
        return labelled[interval];
    }

    long labelledAfterLeadIn() {
        return Arrays.stream(labelled).skip(LEAD_IN_INTERVALS).sum();
    }

    /** Of the classifiers that gave the verdicts; NaN without any. */
    double meanF1(int interval) {
        return f1Sums[interval] / (double) verdicts[interval];
    }

    /** How long after the last packet was due the last verdict came. */
    double overrunSeconds() {
        return (double) Math.max(0, lastVerdictNs - traffic.lastDueNs()) / 1e9;
    }
}
