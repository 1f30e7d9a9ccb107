package io.flowtell.internal.pipeline;

import io.flowtell.internal.capture.PacketSource;
import java.io.IOException;

/** What a {@link Pipeline} and a {@link LivePipeline} have in common. */
public interface AnyPipeline extends AutoCloseable {
    /** Reads the source to its end, and ends every flow. */
    void run(PacketSource source) throws IOException;

    Statistics statistics();

    /** Stops the threads and frees the off-heap memory. */
    @Override
    void close();
}
