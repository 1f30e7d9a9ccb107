package io.flowtell;

import static java.util.Objects.requireNonNull;

import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.PacketHandler;
import io.flowtell.internal.pipeline.Pipeline;
import java.nio.ByteBuffer;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Labels the flows of packets that the caller hands it. It holds threads and off-heap memory until it is closed.
 *
 * <p>Time is that of the packets. A push waits while the workers are behind, so nothing is dropped, and the same packets give the same
 * verdicts in every run. Any thread may call any method, but calls are taken one at a time: for several capture threads, open a pipeline
 * for each, and give both directions of a flow to the same one.
 *
 * <p>Once a method has thrown what the listener threw, the pipeline can only be closed.
 */
public final class PushPipeline implements AutoCloseable {
    /** The link type of Ethernet frames. */
    public static final int ETHERNET = LinkType.ETHERNET;

    /** The link type of packets that begin with their IPv4 or IPv6 header. */
    public static final int RAW_IP = LinkType.RAW;

    /** Packets gather in blocks. One that has not filled is passed on once both their clock and the host's have moved by this much. */
    private static final long HAND_ON_NS = 5_000_000;

    private static final byte[] NOTHING = {};

    private final Pipeline pipeline;
    private final PacketHandler input;
    private final int linkType;
    private final ListenerSink sink;
    private final UnsafeBuffer bytes = new UnsafeBuffer();
    private final Frame frame = new Frame(bytes);
    private long lookedNs;
    private long handedOnWallNs = System.nanoTime();

    /** Stays set if a call fails midway. */
    private boolean broken;

    private boolean closed;

    PushPipeline(Pipeline pipeline, int linkType, ListenerSink sink) {
        this.pipeline = pipeline;
        this.linkType = linkType;
        this.sink = sink;
        input = pipeline.input();
    }

    /**
     * Takes one packet. Its bytes are read only during this call, so the buffer may be reused as soon as it returns. A packet that cannot be
     * decoded is {@linkplain Counts#skipped counted}.
     *
     * @param timestampNs when it was captured, in nanoseconds since 1970
     * @param packet from its position to its limit, which stay as they are; on or off the heap. The headers are enough
     * @param wireLength its length before any snap length cut it
     * @throws IllegalArgumentException if the time is before 1970 or after 2116
     * @throws IllegalStateException if the pipeline is closed, or the listener calls this
     */
    public void push(long timestampNs, ByteBuffer packet, int wireLength) {
        checkCall(timestampNs);
        requireNonNull(packet);
        synchronized (this) {
            begin();
            bytes.wrap(packet);
            input.onFrame(frame.set(linkType, timestampNs, packet.position(), packet.remaining(), wireLength));
            if (Math.abs(timestampNs - lookedNs) >= HAND_ON_NS) {
                handOnIfDue(timestampNs);
            }
            broken = false;
        }
    }

    /**
     * Says that no packet has come up to this time, and returns once the listener has had all that is due by then. Call it whenever the
     * capture loop finds nothing to read; otherwise the last packets before a silence wait for the next.
     *
     * @param timestampNs on the clock of the packets
     * @throws IllegalStateException if the pipeline is closed, or the listener calls this
     */
    public void advanceTo(long timestampNs) {
        checkCall(timestampNs);
        synchronized (this) {
            begin();
            input.onSilence(timestampNs);
            pipeline.catchUp();
            broken = false;
        }
    }

    /** Returns the counts so far. They are exact after {@link #advanceTo} and after closing. */
    public Counts counts() {
        return new Counts(pipeline.statistics());
    }

    /**
     * Ends every flow, so that each has had its verdict, then ends the threads and frees the memory. Afterwards the caller sees all that the
     * listener did. A second call does nothing.
     *
     * @throws IllegalStateException if the listener calls it
     */
    @Override
    public void close() {
        sink.refuseCallFromListener();
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            bytes.wrap(NOTHING);
            try (pipeline) {
                if (!broken) {
                    pipeline.endFlows();
                }
            }
        }
    }

    private void checkCall(long timestampNs) {
        sink.refuseCallFromListener();
        if (timestampNs < 0 || timestampNs > Frame.MAX_TIMESTAMP_NS) {
            throw new IllegalArgumentException(timestampNs + " is no time in nanoseconds since 1970");
        }
    }

    private void begin() {
        if (closed || broken) {
            throw new IllegalStateException(closed ? "the pipeline is closed" : "the pipeline has failed; close it");
        }
        broken = true;
    }

    private void handOnIfDue(long timestampNs) {
        lookedNs = timestampNs;
        long wallNs = System.nanoTime();
        if (wallNs - handedOnWallNs >= HAND_ON_NS) {
            handedOnWallNs = wallNs;
            pipeline.handOn();
        }
    }
}
