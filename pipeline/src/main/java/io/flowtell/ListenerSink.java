package io.flowtell;

import static java.util.Objects.requireNonNull;

import io.flowtell.internal.encoder.Flow;
import io.flowtell.internal.pipeline.VerdictNames;
import io.flowtell.internal.pipeline.VerdictSink;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The sink of all workers of a pipeline, which calls a listener for one at a time. */
final class ListenerSink implements VerdictSink {
    private final VerdictListener listener;
    private final VerdictNames names;

    /** The thread that is in the listener. A thread only asks whether it is that one, so this needs no ordering. */
    private @Nullable Thread caller;

    ListenerSink(VerdictListener listener, VerdictNames names) {
        this.listener = requireNonNull(listener);
        this.names = names;
    }

    @Override
    public synchronized void onVerdict(Flow flow) {
        caller = Thread.currentThread();
        try {
            listener.onVerdict(new Verdict(flow, names));
        } finally {
            caller = null;
        }
    }

    @Override
    public synchronized void onRecord(Flow flow) {
        caller = Thread.currentThread();
        try {
            int client = flow.client();
            int server = flow.server();
            listener.onFlowEnd(
                    new Verdict(flow, names),
                    new FlowTotals(
                            Duration.ofNanos(flow.durationNs()),
                            flow.packets(client),
                            flow.bytes(client),
                            flow.packets(server),
                            flow.bytes(server)));
        } finally {
            caller = null;
        }
    }

    synchronized void onWarning(String message) {
        caller = Thread.currentThread();
        try {
            listener.onWarning(message);
        } finally {
            caller = null;
        }
    }

    /** Such a call would wait for its own thread, or free the memory under it. */
    void refuseCallFromListener() {
        if (Thread.currentThread().equals(caller)) {
            throw new IllegalStateException("a listener must not feed or close its own pipeline");
        }
    }
}
