package io.flowtell.internal.pipeline;

import static java.util.Objects.requireNonNull;

import io.flowtell.internal.capture.Frame;
import io.flowtell.internal.capture.PcapWriter;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A queue of frames, in chunks. Two chunks are in memory, which is enough while verdicts follow their packets closely; any between them
 * wait in a file that has no name. It belongs to one thread.
 *
 * <pre>
 * 0 key   8 timestamp   16 packets counted   20 link type   24 captured length   28 length on the wire   32 the frame
 * </pre>
 */
final class PacketSpool implements Closeable {
    private static final int TIMESTAMP = 8;
    private static final int COUNT = 16;
    private static final int LINK_TYPE = 20;
    private static final int CAPTURED_LENGTH = 24;
    private static final int WIRE_LENGTH = 28;
    private static final int FRAME = 32;

    interface Taker {
        /** False leaves the frame at the head of the queue. */
        boolean take(long key, int count, Frame frame) throws IOException;
    }

    private record Spilled(long position, int length) {}

    private final Path folder;
    private final Deque<Spilled> spilled = new ArrayDeque<>();
    private final Deque<Long> freePositions = new ArrayDeque<>();
    private UnsafeBuffer tail;
    private UnsafeBuffer head;
    private int tailLength;
    private int headLength;
    private int headOffset;
    private @Nullable FileChannel file;

    /** @param chunkBytes more than the longest frame takes */
    PacketSpool(Path folder, int chunkBytes) {
        this.folder = folder;
        tail = new UnsafeBuffer(ByteBuffer.allocateDirect(chunkBytes));
        head = new UnsafeBuffer(ByteBuffer.allocateDirect(chunkBytes));
    }

    /** If not, {@link #drain} makes room. */
    boolean hasRoom(Frame frame) {
        return tailLength + FRAME + lengthOf(frame) <= tail.capacity();
    }

    void add(long key, int count, Frame frame) {
        int length = lengthOf(frame);
        tail.putLong(tailLength, key);
        tail.putLong(tailLength + TIMESTAMP, frame.timestampNs());
        tail.putInt(tailLength + COUNT, count);
        tail.putInt(tailLength + LINK_TYPE, frame.linkType());
        tail.putInt(tailLength + CAPTURED_LENGTH, length);
        tail.putInt(tailLength + WIRE_LENGTH, frame.wireLength());
        tail.putBytes(tailLength + FRAME, frame.buffer(), frame.offset(), length);
        tailLength += FRAME + length;
    }

    /** Gives out frames until the taker refuses one, or none is left. */
    void drain(Taker taker) throws IOException {
        while (drainHead(taker)) {
            if (!spilled.isEmpty()) {
                load(spilled.remove());
            } else if (tailLength > 0) {
                UnsafeBuffer empty = head;
                head = tail;
                tail = empty;
                headLength = tailLength;
                tailLength = 0;
            } else {
                return;
            }
            headOffset = 0;
        }
        if (tailLength > 0) {
            spillTail();
        }
    }

    @Override
    public void close() throws IOException {
        if (file != null) {
            file.close();
        }
    }

    private boolean drainHead(Taker taker) throws IOException {
        Frame frame = new Frame(head);
        while (headOffset < headLength) {
            if (!giveOne(taker, frame)) {
                return false;
            }
        }
        return true;
    }

    private boolean giveOne(Taker taker, Frame frame) throws IOException {
        int at = headOffset;
        frame.set(
                head.getInt(at + LINK_TYPE),
                head.getLong(at + TIMESTAMP),
                at + FRAME,
                head.getInt(at + CAPTURED_LENGTH),
                head.getInt(at + WIRE_LENGTH));
        boolean taken = taker.take(head.getLong(at), head.getInt(at + COUNT), frame);
        headOffset += taken ? FRAME + frame.capturedLength() : 0;
        return taken;
    }

    private void spillTail() throws IOException {
        if (file == null) {
            file = FileChannel.open(
                    Files.createTempFile(folder, ".spool", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        }
        long position = freePositions.isEmpty() ? (long) spilled.size() * tail.capacity() : freePositions.pop();
        ByteBuffer bytes = tail.byteBuffer().clear().limit(tailLength);
        while (bytes.hasRemaining()) {
            file.write(bytes, position + bytes.position());
        }
        spilled.add(new Spilled(position, tailLength));
        tailLength = 0;
    }

    private void load(Spilled chunk) throws IOException {
        ByteBuffer bytes = head.byteBuffer().clear().limit(chunk.length);
        while (bytes.hasRemaining()) {
            if (requireNonNull(file).read(bytes, chunk.position + bytes.position()) < 0) {
                throw new EOFException("its temporary file was cut short");
            }
        }
        freePositions.push(chunk.position);
        headLength = chunk.length;
    }

    private static int lengthOf(Frame frame) {
        return Math.min(frame.capturedLength(), PcapWriter.SNAP_LENGTH);
    }
}
