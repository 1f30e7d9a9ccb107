package io.flowtell.internal.state;

import java.nio.ByteBuffer;
import org.agrona.concurrent.AtomicBuffer;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.ManyToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBufferDescriptor;

/**
 * Carries updates from the workers to the writer, off-heap. They share one ring, so that a flow's updates stay in order
 * when its shard changes hands. An update is what {@link Entry#describe} fills, then the numbers of label and classifier.
 */
final class UpdateQueue {
    interface Handler {
        /** The entry is valid only during the call. */
        void onUpdate(Entry described, int label, int classifier, boolean continues);
    }

    /** Room for 233,000 updates. */
    private static final int RING_BYTES = 16 << 20;

    private static final int BEGINNING = 1;
    private static final int CONTINUATION = 2;
    private static final int LABEL = Entry.DESCRIPTION_BYTES;
    private static final int CLASSIFIER = LABEL + Integer.BYTES;
    private static final int UPDATE_BYTES = CLASSIFIER + Integer.BYTES;

    /** The ring frees room only after a read, so reads are short. */
    private static final int UPDATES_PER_READ = 256;

    private final ManyToOneRingBuffer ring = new ManyToOneRingBuffer(
            new UnsafeBuffer(ByteBuffer.allocateDirect(RING_BYTES + RingBufferDescriptor.TRAILER_LENGTH)));
    private final Entry received = new Entry();

    /** False if there is no room. Any thread may call it; it neither waits nor allocates. */
    boolean offer(Entry described, int label, int classifier, boolean continues) {
        int index = ring.tryClaim(continues ? CONTINUATION : BEGINNING, UPDATE_BYTES);
        if (index < 0) {
            return false;
        }
        AtomicBuffer buffer = ring.buffer();
        buffer.putBytes(index, described.bytes, 0, Entry.DESCRIPTION_BYTES);
        buffer.putInt(index + LABEL, label);
        buffer.putInt(index + CLASSIFIER, classifier);
        ring.commit(index);
        return true;
    }

    /** Passes on some updates, for the one thread that reads. False if the queue was empty. */
    boolean poll(Handler handler) {
        MessageHandler decoder = (type, buffer, index, _) -> {
            buffer.getBytes(index, received.bytes, 0, Entry.DESCRIPTION_BYTES);
            handler.onUpdate(
                    received, buffer.getInt(index + LABEL), buffer.getInt(index + CLASSIFIER), type == CONTINUATION);
        };
        // A read that meets only the padding at the ring's end counts nothing, but moves on.
        long before = ring.consumerPosition();
        ring.read(decoder, UPDATES_PER_READ);
        return ring.consumerPosition() != before;
    }
}
