package io.flowtell.internal.service;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Where a {@link RowBuffer}'s thread writes. It may block for as long as it likes. */
public interface RowDestination extends AutoCloseable {
    /** Writes all of these whole rows. */
    void write(ByteBuffer rows) throws IOException;

    /** A file opens at once, and a write to it may work after one that failed. Anything else has a reader to wait for. */
    default boolean isFile() {
        return false;
    }

    @Override
    void close() throws IOException;
}
