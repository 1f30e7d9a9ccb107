package io.flowtell.internal.pipeline;

import io.flowtell.internal.encoder.FlowTable;
import io.flowtell.internal.ringbuffer.BlockRing;
import org.agrona.concurrent.Agent;

/** Feeds one ring's blocks to one flow table. Whoever runs it owns idling and errors. */
record ReplayWorker(int number, BlockRing ring, FlowTable table) implements Agent {
    @Override
    public int doWork() {
        return ring.poll(table);
    }

    @Override
    public String roleName() {
        return "flowtell-worker-" + number;
    }
}
