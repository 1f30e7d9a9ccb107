package io.flowtell.pipeline;

import java.util.concurrent.atomic.AtomicLong;

/** One live worker's running totals. The worker writes them, a few times a block, and the conductor reads them. */
final class WorkMeter implements FlowClassifier.Timer {
    final AtomicLong packets = new AtomicLong();
    final AtomicLong flows = new AtomicLong();
    final AtomicLong scoringNs = new AtomicLong();
    final AtomicLong profiledNs = new AtomicLong();
    final AtomicLong packetWorkNs = new AtomicLong();

    private double[] profiledNsByRows = {};
    private long scoringNsBefore;

    /** Sets what batches of each size should take from now on. */
    void expect(double[] nsByRows) {
        profiledNsByRows = nsByRows;
    }

    @Override
    public void onScored(int rows, long ns) {
        add(scoringNs, ns);
        add(profiledNs, (long) profiledNsByRows[rows]);
    }

    /** Starts a stretch of work that grows with the traffic, and returns the time. */
    long begin() {
        scoringNsBefore = scoringNs.getPlain();
        return System.nanoTime();
    }

    /** @param verdicts the worker's total */
    void end(long beginNs, int handledPackets, long verdicts) {
        add(packetWorkNs, System.nanoTime() - beginNs - (scoringNs.getPlain() - scoringNsBefore));
        add(packets, handledPackets);
        flows.setRelease(verdicts);
    }

    private static void add(AtomicLong total, long amount) {
        total.setRelease(total.getPlain() + amount);
    }
}
