package io.flowtell.internal.inline;

import io.flowtell.internal.encoder.Flow;

/** Takes the marks that one worker chooses. */
interface Marker {
    /** The mark may wait for {@link #flush}. */
    void mark(Flow flow, int mark);

    default void flush() {}
}
