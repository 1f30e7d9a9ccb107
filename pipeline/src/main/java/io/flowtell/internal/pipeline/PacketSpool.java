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
 * A queue of frames, in chunks. Three chunks are in memory, which is enough while verdicts follow their packets closely; any others
 * wait in a file that has no name. One thread may {@link #add} while another {@link #drain}s, but nothing else may overlap.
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
    private UnsafeBuffer filling;
    private int fillingLength;

    // The draining thread's.
    private UnsafeBuffer tail;
    private UnsafeBuffer head;
    private int tailLength;
    private int headLength;
    private int headOffset;
    private @Nullable FileChannel file;

    /** @param chunkBytes more than the longest frame takes */
    PacketSpool(Path folder, int chunkBytes) {
        this.folder = folder;
        filling = new UnsafeBuffer(ByteBuffer.allocateDirect(chunkBytes));
        tail = new UnsafeBuffer(ByteBuffer.allocateDirect(chunkBytes));
        head = new UnsafeBuffer(ByteBuffer.allocateDirect(chunkBytes));
    }

    /** If not, {@link #seal} makes room. */
    boolean hasRoom(Frame frame) {
        return fillingLength + FRAME + lengthOf(frame) <= filling.capacity();
    }

    void add(long key, int count, Frame frame) {
        int length = lengthOf(frame);
        filling.putLong(fillingLength, key);
        filling.putLong(fillingLength + TIMESTAMP, frame.timestampNs());
        filling.putInt(fillingLength + COUNT, count);
        filling.putInt(fillingLength + LINK_TYPE, frame.linkType());
        filling.putInt(fillingLength + CAPTURED_LENGTH, length);
        filling.putInt(fillingLength + WIRE_LENGTH, frame.wireLength());
        filling.putBytes(fillingLength + FRAME, frame.buffer(), frame.offset(), length);
        fillingLength += FRAME + length;
    }

    /** Leaves what has been added to the next {@link #drain}, which must come before the next call. */
    void seal() {
        UnsafeBuffer empty = tail;
        tail = filling;
        tailLength = fillingLength;
        filling = empty;
        fillingLength = 0;
    }

    /** Gives out sealed frames until the taker refuses one, or none is left. */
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
            if (!giveSome(taker, frame)) {
                return false;
            }
        }
        return true;
    }

    /** In parts, so that the work is compiled without on-stack replacement. */
    private boolean giveSome(Taker taker, Frame frame) throws IOException {
        for (int given = 0; given < Byte.MAX_VALUE && headOffset < headLength; given++) {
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
