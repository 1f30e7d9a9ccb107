package io.flowtell.internal.learning;

import io.flowtell.internal.capture.Frame;
import java.nio.ByteBuffer;
import org.agrona.concurrent.ControlledMessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/** Carries whole packets, and signals between them, from one capture thread to the learning thread. */
final class SampleRing {
    /** Time has come to this point. */
    static final int MARK = 1;

    /** No flow goes on past this point. */
    static final int RESTART = 2;

    /** As a restart, after packets that found no room. */
    static final int LOSS = 3;

    private static final int PACKET = 4;

    private static final int BYTES = 8 << 20;

    /** Well past the end of any name that is read. */
    private static final int MOST_PACKET_BYTES = 1 << 16;

    // The fields of a message. A signal has only the first.
    private static final int TIMESTAMP = 0;
    private static final int LINK_TYPE = 8;
    private static final int WIRE_LENGTH = 12;
    private static final int FRAME = 16;

    /** On the learning thread. */
    interface Reader {
        void onFrame(Frame frame);

        void onSignal(int signal, long timestampNs);
    }

    private final UnsafeBuffer buffer =
            new UnsafeBuffer(ByteBuffer.allocateDirect(BYTES + RingBufferDescriptor.TRAILER_LENGTH));
    private final RingBuffer ring = new OneToOneRingBuffer(buffer);
    private final Frame view = new Frame(buffer);
    private final ControlledMessageHandler handler;

    SampleRing(Reader reader) {
        handler = (type, _, at, length) -> {
            long timestampNs = buffer.getLong(at + TIMESTAMP);
            if (type != PACKET) {
                reader.onSignal(type, timestampNs);
                return ControlledMessageHandler.Action.BREAK;
            }
            reader.onFrame(view.set(
                    buffer.getInt(at + LINK_TYPE),
                    timestampNs,
                    at + FRAME,
                    length - FRAME,
                    buffer.getInt(at + WIRE_LENGTH)));
            return ControlledMessageHandler.Action.CONTINUE;
        };
    }

    /** False if there is no room. */
    boolean offer(Frame frame) {
        int length = Math.min(frame.capturedLength(), MOST_PACKET_BYTES);
        int at = ring.tryClaim(PACKET, FRAME + length);
        if (at < 0) {
            return false;
        }
        buffer.putLong(at + TIMESTAMP, frame.timestampNs());
        buffer.putInt(at + LINK_TYPE, frame.linkType());
        buffer.putInt(at + WIRE_LENGTH, frame.wireLength());
        buffer.putBytes(at + FRAME, frame.buffer(), frame.offset(), length);
        ring.commit(at);
        return true;
    }

    /** False if there is no room. */
    boolean offer(int signal, long timestampNs) {
        int at = ring.tryClaim(signal, Long.BYTES);
        if (at < 0) {
            return false;
        }
        buffer.putLong(at + TIMESTAMP, timestampNs);
        ring.commit(at);
        return true;
    }

    /** The share that is in use. */
    double depth() {
        return (double) ring.size() / BYTES;
    }

    /** Reads up to so many messages, and none after a signal. It may read none of a ring that is not empty. */
    int read(int most) {
        return ring.controlledRead(handler, most);
    }
}
