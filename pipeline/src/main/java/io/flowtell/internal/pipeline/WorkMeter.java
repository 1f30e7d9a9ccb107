package io.flowtell.internal.pipeline;

import java.util.concurrent.atomic.AtomicLong;

/** One live worker's running totals. The worker writes them, a few times a block, and the conductor reads them. */
final class WorkMeter implements FlowClassifier.Timer {
    final AtomicLong packets = new AtomicLong();
    final AtomicLong flows = new AtomicLong();
    final AtomicLong scoringNs = new AtomicLong();
    final AtomicLong profiledNs = new AtomicLong();
    final AtomicLong packetWorkNs = new AtomicLong();

    /** When the worker last finished something. */
    final AtomicLong aliveNs = new AtomicLong(System.nanoTime());

    private double[] profiledNsByRows = {};
    /** Of the present stretch. */
    private long classifierNs;

    /** Sets what batches of each size should take from now on. */
    void expect(double[] nsByRows) {
        profiledNsByRows = nsByRows;
    }

    @Override
    public void onScored(int rows, long ns, boolean first) {
        classifierNs += ns;
        if (!first) {
            add(scoringNs, ns);
            add(profiledNs, (long) profiledNsByRows[rows]);
        }
    }

    /** Starts a stretch of work that grows with the traffic, and returns the time. */
    long begin() {
        classifierNs = 0;
        return System.nanoTime();
    }

    /** @param flowsBegun the worker's total */
    void end(long beginNs, int handledPackets, long flowsBegun) {
        add(packetWorkNs, System.nanoTime() - beginNs - classifierNs);
        add(packets, handledPackets);
        aliveNs.setRelease(beginNs);
        flows.setRelease(flowsBegun);
    }

    private static void add(AtomicLong total, long amount) {
        total.setRelease(total.getPlain() + amount);
    }
}
