package io.flowtell.internal.labels;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;

/** Reads bytes in network order. A read past the end gives zeros and is remembered, since cut messages are common. */
final class Cursor {
    private final byte[] bytes;
    private final int end;
    private int position;
    private boolean overran;

    Cursor(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.end = end;
        position = start;
    }

    int position() {
        return position;
    }

    int remaining() {
        return end - position;
    }

    boolean overran() {
        return overran;
    }

    int u8() {
        return (int) number(1);
    }

    int u16() {
        return (int) number(2);
    }

    /** Of up to eight bytes. */
    long number(int width) {
        long value = 0;
        for (int i = skip(width); i < position; i++) {
            value = value << 8 | (bytes[i] & 0xFF);
        }
        return overran ? 0 : value;
    }

    /** QUIC's number, whose first two bits give its width. */
    long varint() {
        int first = u8();
        int more = (1 << (first >> 6)) - 1;
        return (long) (first & 0x3F) << (8 * more) | number(more);
    }

    /** Returns the position before. */
    int skip(long count) {
        int before = position;
        overran |= count > remaining();
        position += (int) Math.min(count, remaining());
        return before;
    }

    /** Over as many of the next bytes as there are. */
    Cursor slice(long count) {
        return new Cursor(bytes, skip(count), position);
    }

    byte[] bytes(long count) {
        return Arrays.copyOfRange(bytes, skip(count), position);
    }

    /** A character for each byte. */
    String text(int count) {
        int start = skip(count);
        return new String(bytes, start, position - start, ISO_8859_1);
    }
}
