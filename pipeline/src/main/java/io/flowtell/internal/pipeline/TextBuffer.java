package io.flowtell.internal.pipeline;

import static org.agrona.UnsafeApi.copyMemory;
import static org.agrona.UnsafeApi.putLongUnaligned;

import io.flowtell.internal.encoder.Flow;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.function.Consumer;
import org.agrona.BufferUtil;

/**
 * Builds rows of text off-heap, eight bytes a store and without allocating. A store may run past the text it adds, and
 * nothing checks bounds within a row: the buffer always has room for one row of the promised length. Owned by one thread.
 */
final class TextBuffer {
    private static final int FLUSH_BYTES = 256 << 10;
    private static final int LEAST_ROW_BYTES = 8 << 10;
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final int SECONDS_PER_DAY = 86_400;
    private static final long ASCII_ZEROS = 0x3030303030303030L;

    /** As many as a double always holds. */
    private static final int SIGNIFICANT_DIGITS = 15;

    private static final long[] POWERS_OF_TEN = new long[2 * Long.BYTES + 1];

    /** For each octet, its digits and a dot in the low half, first character lowest, and their count in the high. */
    private static final long[] OCTETS = new long[256];

    static {
        for (int exponent = 0; exponent < POWERS_OF_TEN.length; exponent++) {
            POWERS_OF_TEN[exponent] = Math.powExact(10L, exponent);
        }
        for (int octet = 0; octet < OCTETS.length; octet++) {
            Literal text = new Literal(Integer.toString(octet).concat("."));
            OCTETS[octet] = (long) text.length << 32 | text.words[0];
        }
    }

    /** Fixed text, ready to be copied. */
    static final class Literal {
        private final long[] words;
        private final int length;

        Literal(String text) {
            byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
            length = utf8.length;
            words = new long[Math.max(1, Math.ceilDiv(length, Long.BYTES))];
            for (int i = 0; i < length; i++) {
                words[i / Long.BYTES] |= (utf8[i] & 0xFFL) << (i % Long.BYTES * Byte.SIZE);
            }
        }

        int length() {
            return length;
        }
    }

    private final ByteBuffer bytes;
    private final long start;
    private final int maxRowBytes;
    private final Consumer<ByteBuffer> output;
    private long cursor;
    private long cachedDay = -1;
    private long cachedYearAndMonth;
    private long cachedDayOfMonth;

    TextBuffer(int maxRowBytes, Consumer<ByteBuffer> output) {
        this.maxRowBytes = Math.max(maxRowBytes, LEAST_ROW_BYTES);
        bytes = ByteBuffer.allocateDirect(FLUSH_BYTES + this.maxRowBytes + Long.BYTES);
        start = BufferUtil.address(bytes);
        cursor = start;
        this.output = output;
    }

    /** Between rows: this buffer, or else a larger one that takes its place. */
    TextBuffer withRoomFor(int rowBytes) {
        if (rowBytes <= maxRowBytes) {
            return this;
        }
        flush();
        return new TextBuffer(2 * rowBytes, output);
    }

    void endRow() {
        if (cursor - start >= FLUSH_BYTES) {
            flush();
        }
    }

    void flush() {
        if (cursor > start) {
            bytes.clear().limit((int) (cursor - start));
            cursor = start;
            output.accept(bytes);
        }
    }

    TextBuffer put(Literal literal) {
        long[] words = literal.words;
        store(cursor, words[0]);
        for (int i = 1; i < words.length; i++) {
            store(cursor + (long) i * Long.BYTES, words[i]);
        }
        cursor += literal.length;
        return this;
    }

    TextBuffer put(char ascii) {
        return putWord(ascii, 1);
    }

    void putBytes(byte[] source, int length) {
        copyMemory(source, BufferUtil.ARRAY_BASE_OFFSET, null, cursor, length);
        cursor += length;
    }

    /** Each of the eight bits after a comma, the most significant first. */
    void putBits(byte value) {
        putWord(nibbleBits(value >> 4), 8).putWord(nibbleBits(value), 8);
    }

    /** The number must not be negative. */
    TextBuffer putNumber(long number) {
        if (number >= 100_000_000) {
            return putNumber(number / 100_000_000).putWord(digits((int) (number % 100_000_000)) | ASCII_ZEROS, 8);
        }
        long digits = digits((int) number);
        int leadingZeros = Long.numberOfTrailingZeros(digits | 1L << 56) / Byte.SIZE;
        return putWord((digits | ASCII_ZEROS) >>> (leadingZeros * Byte.SIZE), 8 - leadingZeros);
    }

    /**
     * A finite value from 0 up, with no exponent and no trailing zeros. A fraction is rounded to 15 digits in all, not counting
     * a lone 0 before the point. Whole numbers stop at the greatest long.
     */
    void putDecimal(double value) {
        long whole = (long) value;
        long before = cursor;
        // About half of a row of statistics is single digits.
        if (whole < 10) {
            putWord('0' + whole, 1);
        } else {
            putNumber(whole);
        }
        if (value != (double) whole) {
            putDecimals(whole, value - (double) whole, before);
        }
    }

    /** A value from 0 to 1, with three decimals. */
    TextBuffer putFraction(float fraction) {
        long digits = (digits((int) (fraction * 1000 + 0.5f)) | ASCII_ZEROS) >>> 32;
        return putWord((digits & 0xFF) | '.' << 8 | (digits & 0xFFFF_FF00L) << 8, 5);
    }

    /** With six decimals. */
    TextBuffer putSeconds(long nanos) {
        return putNumber(nanos / NANOS_PER_SECOND).putWord(dotAndMicros(nanos), 7);
    }

    /** As {@link #putTimestamp}, with {@code +0000} for the zone. */
    TextBuffer putOffsetTimestamp(long epochNanos) {
        putTimestamp(epochNanos).cursor--;
        return putWord(ASCII_ZEROS << Byte.SIZE | '+', 5);
    }

    /** ISO 8601 in UTC, to the microsecond. */
    TextBuffer putTimestamp(long epochNanos) {
        long seconds = epochNanos / NANOS_PER_SECOND;
        long day = seconds / SECONDS_PER_DAY;
        if (day != cachedDay) {
            cacheDate(day);
        }
        int second = (int) (seconds - day * SECONDS_PER_DAY);
        long time = digits(second / 3600 * 1_000_000 + second / 60 % 60 * 1000 + second % 60) | ASCII_ZEROS;
        putWord(cachedYearAndMonth, 8).putWord(cachedDayOfMonth, 3);
        // The third and sixth digits are zeros that stand in for the colons.
        putWord(time + ((long) (':' - '0') << 16 | (long) (':' - '0') << 40), 8);
        return putWord(dotAndMicros(epochNanos) | (long) 'Z' << 56, 8);
    }

    TextBuffer putAddress(Flow flow, int side) {
        if (flow.isIpv6()) {
            putIpv6(flow.addressHigh(side), flow.addressLow(side));
        } else {
            putIpv4((int) flow.addressLow(side));
        }
        return this;
    }

    void putIpv4(int address) {
        long at = cursor;
        for (int shift = 24; shift >= 0; shift -= 8) {
            long octet = OCTETS[(address >>> shift) & 0xFF];
            store(at, octet);
            at += octet >>> 32;
        }
        cursor = at - 1;
    }

    /** As RFC 5952 asks: lower case, no leading zeros, and the first longest run of zero groups as "::". */
    void putIpv6(long high, long low) {
        if (high == 0 && low >>> 32 == 0xFFFF) {
            putWord(0x3A_66666666_3A3AL, 7).putIpv4((int) low); // "::ffff:"
            return;
        }
        // Each step shortens every run of zero groups by one, so the last runs left were the longest.
        int runStarts = 0;
        int gapLength = 0;
        for (int runs = zeroGroups(high) | zeroGroups(low) << 4; runs != 0; runs &= runs >> 1) {
            runStarts = runs;
            gapLength++;
        }
        int gapStart = gapLength > 1 ? Integer.numberOfTrailingZeros(runStarts) : 8;
        int gapEnd = Math.min(gapStart + gapLength, 8);
        long at = putGroups(cursor, high, low, 0, gapStart);
        if (gapStart < 8) {
            store(at, ':' << 8 | ':');
            at = putGroups(at + (gapStart == 0 ? 2 : 1), high, low, gapEnd, 8);
        }
        cursor = gapStart < 8 && gapEnd == 8 ? at : at - 1;
    }

    /** Follows a whole part, which is written again if the fraction rounds up to 1. */
    private void putDecimals(long whole, double fraction, long wholeStart) {
        int places = whole == 0 ? SIGNIFICANT_DIGITS : SIGNIFICANT_DIGITS - (int) (cursor - wholeStart);
        if (places < 0) {
            return;
        }
        long rounded = (long) (fraction * (double) POWERS_OF_TEN[places] + 0.5);
        if (rounded == POWERS_OF_TEN[places]) {
            cursor = wholeStart;
            putNumber(whole + 1);
        } else if (rounded != 0) {
            long sixteen = rounded * POWERS_OF_TEN[2 * Long.BYTES - places];
            long first = digits((int) (sixteen / 100_000_000));
            long second = digits((int) (sixteen % 100_000_000));
            put('.').putWord(first | ASCII_ZEROS, 8).putWord(second | ASCII_ZEROS, 8);
            cursor -= (second != 0 ? Long.numberOfLeadingZeros(second) : Long.SIZE + Long.numberOfLeadingZeros(first))
                    / Byte.SIZE;
        }
    }

    /** A bit for each of the half's four groups that is zero, the first group lowest. */
    private static int zeroGroups(long half) {
        int zeros = 0;
        for (int group = 0; group < 4; group++) {
            zeros |= (group(half, half, group) - 1) >>> 31 << group;
        }
        return zeros;
    }

    /** Writes groups, each followed by a colon, and returns the address after them. */
    private static long putGroups(long start, long high, long low, int from, int to) {
        long at = start;
        for (int group = from; group < to; group++) {
            int value = group(high, low, group);
            int leadingZeros = (Integer.numberOfLeadingZeros(value | 1) - 16) / 4;
            int nibbles = value >> 12 | (value & 0xF00) | (value & 0xF0) << 12 | (value & 0xF) << 24;
            int letters = ((nibbles + 0x06060606) >> 4) & 0x01010101;
            long characters = (long) ':' << 32 | (nibbles + (int) ASCII_ZEROS + letters * ('a' - '9' - 1));
            store(at, characters >>> (leadingZeros * Byte.SIZE));
            at += 5 - leadingZeros;
        }
        return at;
    }

    /** The product moves each of the low four bits to the bottom of its own odd byte. */
    private static long nibbleBits(int value) {
        return (((value & 0xF) * (1L << 5 | 1L << 22 | 1L << 39 | 1L << 56)) & 0x0100_0100_0100_0100L)
                | 0x302C_302C_302C_302CL;
    }

    private static int group(long high, long low, int group) {
        return (int) ((group < 4 ? high : low) >>> (48 - 16 * (group & 3))) & 0xFFFF;
    }

    private void cacheDate(long day) {
        LocalDate date = LocalDate.ofEpochDay(day);
        long yearAndMonth = digits(date.getYear() * 10_000 + date.getMonthValue() * 10) | ASCII_ZEROS;
        cachedYearAndMonth = yearAndMonth - ((long) ('0' - '-') << 32 | (long) ('0' - '-') << 56);
        cachedDayOfMonth = (digits(date.getDayOfMonth()) | ASCII_ZEROS) >>> 48 | 'T' << 16;
        cachedDay = day;
    }

    private static long dotAndMicros(long nanos) {
        return (digits((int) (nanos % NANOS_PER_SECOND / 1000)) | ASCII_ZEROS) >>> 16 << 8 | '.';
    }

    /** The eight decimal digits of a number below 10^8, one a byte, first digit lowest. Halves are divided at once. */
    private static long digits(int number) {
        long fours = number / 10_000 | (long) (number % 10_000) << 32;
        long hundreds = ((fours * 10_486) >>> 20) & 0x0000007F_0000007FL;
        long twos = hundreds | (fours - hundreds * 100) << 16;
        long tens = ((twos * 103) >>> 10) & 0x000F_000F_000F_000FL;
        return tens | (twos - tens * 10) << 8;
    }

    private TextBuffer putWord(long characters, int length) {
        store(cursor, characters);
        cursor += length;
        return this;
    }

    private static void store(long address, long characters) {
        putLongUnaligned(null, address, characters, false);
    }
}
