package io.flowtell.internal.service;

import io.flowtell.internal.capture.PacketTap;
import io.flowtell.internal.encoder.PacketNeeds;
import io.flowtell.internal.inference.Model;
import java.io.Closeable;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Watches the packets of a {@link Service}, and now and then has a better model for it. The service's own thread calls it. */
public interface Tutor extends Closeable {
    /** What its models read. */
    PacketNeeds needs();

    /** Asked once for each capture thread, before {@link #start}. The tap never waits. */
    PacketTap newTap();

    void start();

    /** Its best model, if that is new since the last call. */
    @Nullable
    Model takeModel();

    /** Totals by name, which only rise. Any thread may ask. */
    Map<String, Long> counts();

    /**
     * Comes once the packets are over, and makes the {@link #counts} final. A failure waits for {@link #close}, so that the run
     * still reports.
     */
    void finish();

    /** Finishes, if that has not been done, and throws what failed. */
    @Override
    void close() throws IOException;
}
