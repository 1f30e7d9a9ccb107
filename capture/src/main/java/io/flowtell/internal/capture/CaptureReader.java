package io.flowtell.internal.capture;

import java.io.EOFException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Parses one capture file format out of an {@link InputWindow}. */
abstract sealed class CaptureReader permits PcapReader, PcapngReader {
    final InputWindow window;
    private final String inputName;
    private boolean swapped;

    CaptureReader(InputWindow window, String inputName) {
        this.window = window;
        this.inputName = inputName;
    }

    /** The reader for the magic number at the window's position, or null if that is no capture's. */
    static @Nullable CaptureReader forMagic(InputWindow window, String inputName) throws IOException {
        if (!window.require(Integer.BYTES)) {
            return null;
        }
        int magic = window.buffer().getInt(window.position());
        if (magic == PcapngReader.SECTION_HEADER) {
            return new PcapngReader(window, inputName);
        }
        return PcapReader.isMagic(magic) || PcapReader.isMagic(Integer.reverseBytes(magic))
                ? new PcapReader(window, inputName)
                : null;
    }

    /**
     * Points the frame at the next packet.
     *
     * @return false at the end of the input
     * @throws EOFException if the input ends inside a record
     * @throws CaptureException if a record is damaged
     */
    abstract boolean next(Frame frame) throws IOException;

    /** After an {@link EOFException}: whether the record that was cut is a packet's. */
    abstract boolean isAtPacket();

    /** Whether the file's byte order is the opposite of this machine's. */
    final void swapped(boolean swapped) {
        this.swapped = swapped;
    }

    /** The field at this distance from the window's position, in the file's byte order. */
    final int i32(int distance) {
        int value = window.buffer().getInt(window.position() + distance);
        return swapped ? Integer.reverseBytes(value) : value;
    }

    final int u16(int distance) {
        char value = window.buffer().getChar(window.position() + distance);
        return swapped ? Character.reverseBytes(value) : value;
    }

    final long i64(int distance) {
        long value = window.buffer().getLong(window.position() + distance);
        return swapped ? Long.reverseBytes(value) : value;
    }

    /** Makes the start of a record readable; false if the input ends cleanly before it. */
    final boolean startRecord(int length) throws IOException {
        if (window.require(length)) {
            return true;
        }
        if (window.remaining() > 0) {
            throw new EOFException();
        }
        return false;
    }

    final void requireWhole(int length) throws IOException {
        if (!window.require(length)) {
            throw new EOFException();
        }
    }

    final CaptureException damaged(String what) {
        return new CaptureException(inputName + " is damaged at byte " + window.inputOffset() + " (" + what
                + "); the results cover the packets before it, and pcapfix may recover more");
    }
}
