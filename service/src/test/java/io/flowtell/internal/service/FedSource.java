package io.flowtell.internal.service;

import io.flowtell.internal.capture.LiveSource;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.TestPacket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;

/** A link onto which a test puts packets. */
final class FedSource implements LiveSource {
    final Queue<TestPacket> packets = new ConcurrentLinkedQueue<>();
    volatile String trouble = "";
    volatile boolean closed;

    private volatile boolean stopped;

    @Override
    public int poll(PacketHandler handler) {
        boolean last = stopped;
        TestPacket packet = packets.poll();
        if (packet != null) {
            handler.onFrame(packet.frame());
            return 1;
        }
        handler.onPause();
        LockSupport.parkNanos(1_000_000);
        return last ? END : 0;
    }

    @Override
    public void stop() {
        stopped = true;
    }

    @Override
    public String trouble() {
        return trouble;
    }

    @Override
    public void close() {
        closed = true;
    }
}
