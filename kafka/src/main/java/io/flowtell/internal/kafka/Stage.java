package io.flowtell.internal.kafka;

import org.apache.kafka.streams.processor.api.Record;

/**
 * One task's part of a step of the topology. It is made anew from the store whenever the task starts, belongs to the task's thread,
 * and may keep anything in memory until {@link #save}.
 */
interface Stage extends AutoCloseable {
    /** Does no more work than the message pays for, since a transaction must not last long. */
    void take(Record<byte[], byte[]> message);

    /** Does a little of the work that is due; false if there is none. */
    boolean step();

    /** Forwards or stores all that is only in memory. The commit follows. */
    void save();

    @Override
    void close();

    default void steps(int most) {
        for (int done = 0; done < most && step(); done++) {
            // The step is the work.
        }
    }
}
