package io.flowtell.pipeline;

import io.flowtell.encoder.FlowTable;
import io.flowtell.ringbuffer.BlockRing;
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
