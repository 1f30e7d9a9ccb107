package io.flowtell.internal.capture;

import java.io.IOException;

/** A stream of packets, polled by one thread. */
public interface PacketSource extends AutoCloseable {
    /** What {@link #poll} returns once the stream is over. */
    int END = -1;

    /**
     * Hands a bounded number of packets to the handler.
     *
     * @return how many, or {@link #END}
     */
    int poll(PacketHandler handler) throws IOException;

    @Override
    void close() throws IOException;
}
