package io.flowtell;

import io.flowtell.internal.capture.LiveSource;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.capture.PacketSource;
import io.flowtell.internal.pipeline.AnyPipeline;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Labels the flows of a {@link Source}. It holds threads and off-heap memory until it is closed. Any thread may call any method. */
public final class SourcePipeline implements AutoCloseable {
    final AnyPipeline pipeline;

    private final PacketSource source;
    private final Closeable sourceCloser;
    private final @Nullable ListenerSink sink;
    private volatile boolean stopped;
    private boolean readToEnd;
    private boolean ran;
    private boolean closed;

    SourcePipeline(AnyPipeline pipeline, PacketSource source, Closeable sourceCloser, @Nullable ListenerSink sink) {
        this.pipeline = pipeline;
        this.source = source;
        this.sourceCloser = sourceCloser;
        this.sink = sink;
    }

    /**
     * Reads the source on the calling thread, until it ends or {@link #stop} is called, and then ends every flow. When it returns, the
     * listener has had everything, and the caller sees all that the listener did. An interrupt stops it likewise, and stays set.
     *
     * @return true if the source came to its end, and false if it was stopped
     * @throws IOException if a capture is damaged; the listener has had the flows up to that place. Also the cause of a listener's
     *     {@link java.io.UncheckedIOException}
     * @throws IllegalStateException if it has run before, or is closed
     */
    public boolean run() throws IOException {
        refuseCallFromListener();
        synchronized (this) {
            if (ran || closed) {
                throw new IllegalStateException(
                        closed ? "the pipeline is closed" : "a pipeline runs once; open another");
            }
            ran = true;
            pipeline.run(new UntilStopped());
            return readToEnd;
        }
    }

    /** Makes {@link #run} return soon, without waiting for that. The listener may call it. A read that waits on a pipe is not interrupted. */
    public void stop() {
        stopped = true;
        if (source instanceof LiveSource live) {
            live.stop();
        }
    }

    /** Returns the counts so far. They are exact once {@link #run} has returned, also after closing. */
    public Counts counts() {
        return new Counts(pipeline.statistics());
    }

    /**
     * Stops any run and waits for it, ends the threads, closes the source and frees the memory. A second call does nothing.
     *
     * @throws IllegalStateException if the listener calls it
     */
    @Override
    public void close() throws IOException {
        refuseCallFromListener();
        stop();
        synchronized (this) {
            if (!closed) {
                closed = true;
                try (sourceCloser) {
                    pipeline.close();
                }
            }
        }
    }

    private void refuseCallFromListener() {
        if (sink != null) {
            sink.refuseCallFromListener();
        }
    }

    private final class UntilStopped implements PacketSource {
        @Override
        public int poll(PacketHandler handler) throws IOException {
            if (Thread.currentThread().isInterrupted()) {
                stop();
            }
            if (source instanceof LiveSource) {
                // It ends by itself, once it has given the packets from before the stop.
                return source.poll(handler);
            }
            return stopped ? END : pollFiles(handler);
        }

        private int pollFiles(PacketHandler handler) throws IOException {
            try {
                int packets = source.poll(handler);
                readToEnd = packets == END;
                return packets;
            } catch (IOException e) {
                // An interrupt closes the channel that is being read.
                if (Thread.currentThread().isInterrupted()) {
                    return END;
                }
                throw e;
            }
        }

        @Override
        public void close() {
            // The pipeline closes the source itself.
        }
    }
}
