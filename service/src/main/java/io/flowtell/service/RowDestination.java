package io.flowtell.service;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Where a {@link RowBuffer}'s thread writes. It may block for as long as it likes. */
public interface RowDestination extends AutoCloseable {
    /** Writes all of these whole rows. */
    void write(ByteBuffer rows) throws IOException;

    /** Whether a failed write may be followed by one that works, as on a disk that was full. */
    default boolean mayRecover() {
        return false;
    }

    @Override
    void close() throws IOException;
}
