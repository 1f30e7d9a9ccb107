package io.flowtell.internal.pipeline;

import java.io.IOException;
import java.util.function.Consumer;

/** Another program that is sent verdicts over the network. It holds no worker up until told to. Thread-safe. */
public interface RemoteOutput extends AutoCloseable {
    /** An address that has been checked, and is yet to be used. */
    interface Opener {
        /** The log takes a line when the receiver fails, on any thread. */
        RemoteOutput open(VerdictNames names, Consumer<String> log) throws IOException;
    }

    /** What statistics call it. */
    String name();

    /** For one more worker. */
    VerdictSink newSink();

    /** From now on no packet can be lost by waiting, so workers go at a pace that the receiver can follow. */
    void bePatient();

    /** For a replay, in place of {@link #bePatient}: an output that knows what has got there fails rather than miss a verdict. */
    default void insist() {
        bePatient();
    }

    /** How many verdicts are known not to have got there. */
    long missed();

    /** Settles {@link #missed}. A second call does nothing. */
    @Override
    void close() throws IOException;
}
