package io.flowtell.internal.capture;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import org.agrona.BufferUtil;
import org.agrona.concurrent.UnsafeBuffer;

/** A sliding window over an input, in which readers parse records in place. One window serves many inputs in turn. */
final class InputWindow {
    /** The most that {@link #require} can hold at once. */
    static final int MAX_RECORD_BYTES = 1 << 20;

    /** Small enough that what the kernel copied is still in the core's own cache when it is parsed. */
    private static final int READ_BYTES = 256 << 10;

    private final ByteBuffer bytes = ByteBuffer.allocateDirect(MAX_RECORD_BYTES + READ_BYTES);
    private final UnsafeBuffer buffer = new UnsafeBuffer(bytes);
    private Input input = target -> -1;
    private long bufferStart;
    private int position;
    private int limit;

    /** As {@link ReadableByteChannel#read}, blocking. */
    interface Input {
        int read(ByteBuffer target) throws IOException;
    }

    void open(Input input) {
        this.input = input;
        bufferStart = 0;
        position = 0;
        limit = 0;
    }

    UnsafeBuffer buffer() {
        return buffer;
    }

    /** Where the next unread byte lies in {@link #buffer}. Any call of {@link #require} may move it. */
    int position() {
        return position;
    }

    /** Where the next unread byte lies in the input. */
    long inputOffset() {
        return bufferStart + position;
    }

    int remaining() {
        return limit - position;
    }

    /** Makes {@code length} bytes readable at {@link #position}; false if the input ends first. */
    boolean require(int length) throws IOException {
        return limit - position >= length || refill(length);
    }

    /** Consumes bytes that {@link #require} made readable. They stay in place until its next call. */
    void advance(int length) {
        position += length;
    }

    byte[] copyOfRemaining() {
        byte[] taken = new byte[remaining()];
        buffer.getBytes(position, taken);
        return taken;
    }

    /** Consumes any number of bytes; false if the input ends first. */
    boolean skip(long length) throws IOException {
        long left = length;
        while (left > 0 && require(1)) {
            int step = (int) Math.min(left, remaining());
            advance(step);
            left -= step;
        }
        return left == 0;
    }

    private boolean refill(int length) throws IOException {
        bytes.limit(limit).position(position).compact();
        bufferStart += position;
        limit -= position;
        position = 0;
        while (limit < length) {
            int read = input.read(bytes.limit(limit + READ_BYTES).position(limit));
            if (read < 0) {
                return false;
            }
            limit += read;
        }
        return true;
    }

    /** Gives the memory back now, and not at some later collection. Nothing may use the window afterwards. */
    void free() {
        buffer.wrap(0, 0);
        BufferUtil.free(bytes);
    }
}
