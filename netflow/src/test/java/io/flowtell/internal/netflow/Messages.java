package io.flowtell.internal.netflow;

import static io.flowtell.internal.capture.Headers.join;

import io.flowtell.internal.capture.Headers;
import io.flowtell.internal.capture.LinkType;
import io.flowtell.internal.capture.TestPacket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Builds export messages. Elements go by their registered numbers, so that a slip in {@link Element} shows. */
final class Messages {
    static final long EXPORT_SECONDS = 1_700_000_000;
    static final int REVERSE = 29_305;

    /** A field's definition, and a value for it. */
    @SuppressWarnings("ArrayRecordComponent")
    record Value(byte[] specifier, byte[] bytes) {}

    private Messages() {}

    static byte[] number(int length, long value) {
        return Arrays.copyOfRange(ByteBuffer.allocate(16).putLong(8, value).array(), 16 - length, 16);
    }

    static Value field(int element, int length, long value) {
        return new Value(join(number(2, element), number(2, length)), number(length, value));
    }

    static Value enterprise(int enterprise, int element, int length, long value) {
        return new Value(
                join(number(2, 0x8000 | element), number(2, length), number(4, enterprise)), number(length, value));
    }

    static Value text(int length) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) 'x');
        return new Value(
                Headers.hex("0052 ffff"), join(length < 255 ? number(1, length) : number(3, 0xFF0000 | length), bytes));
    }

    /** From 10.0.0.1:1000 to 10.0.0.2:443 over TCP, with these fields too. */
    static List<Value> tuple(Value... more) {
        List<Value> fields = new ArrayList<>(List.of(more));
        fields.addAll(List.of(
                field(8, 4, 0x0A000001),
                field(12, 4, 0x0A000002),
                field(7, 2, 1000),
                field(11, 2, 443),
                field(4, 1, 6)));
        return fields;
    }

    /** The same with two packets of so many bytes in all. */
    static List<Value> flow(long bytes, Value... more) {
        List<Value> fields = tuple(more);
        fields.addAll(List.of(field(2, 4, 2), field(1, 8, bytes)));
        return fields;
    }

    static byte[] set(int id, byte[]... parts) {
        return join(number(2, id), number(2, 4 + join(parts).length), join(parts));
    }

    static byte[] template(int version, int id, List<Value> fields) {
        return set(version == 9 ? 0 : 2, number(2, id), number(2, fields.size()), specifiers(fields));
    }

    /** The first field is the scope. */
    static byte[] optionTemplate(int version, int id, List<Value> fields) {
        long sizes = version == 9 ? 4 << 16 | (4 * fields.size() - 4) : fields.size() << 16 | 1;
        return set(version == 9 ? 1 : 3, number(2, id), number(4, sizes), specifiers(fields));
    }

    static byte[] record(List<Value> fields) {
        return join(fields.stream().map(Value::bytes).toArray(byte[][]::new));
    }

    static byte[] data(int id, List<Value> fields) {
        return set(id, record(fields));
    }

    /** Template 256 and one record of it. */
    static byte[] described(int version, List<Value> fields) {
        return join(template(version, 256, fields), data(256, fields));
    }

    /** Options template 300 and one record of it. */
    static byte[] option(int version, Value... fields) {
        return join(optionTemplate(version, 300, List.of(fields)), data(300, List.of(fields)));
    }

    static byte[] message(int version, byte[]... sets) {
        return message(version, 0, 0, sets);
    }

    /** NetFlow's uptime is 5 s. */
    static byte[] message(int version, int domain, int sequence, byte[]... sets) {
        byte[] start = version == 9
                ? join(number(4, 9 << 16 | 1), number(4, 5000))
                : number(4, 10 << 16 | (16 + join(sets).length));
        return join(start, number(4, EXPORT_SECONDS), number(4, sequence), number(4, domain), join(sets));
    }

    /** Of so many records as {@link #flow} has, with 100 bytes, from 3 s to 4 s. */
    static byte[] version5(int sequence, int sampling, int records) {
        byte[] record = Headers.hex(
                "0a000001 0a000002 00000000 00000000 00000002 00000064 00000bb8 00000fa0 03e8 01bb 00 1b 06 00 0000000000000000");
        return join(
                number(4, 5 << 16 | records),
                number(4, 5000),
                number(4, EXPORT_SECONDS),
                number(4, 0),
                number(4, sequence),
                number(4, sampling),
                join(Collections.nCopies(records, record).toArray(byte[][]::new)));
    }

    static byte[] ip(byte[] datagram) {
        return Headers.ip("192.0.2.1", "192.0.2.2", 17, Headers.udp(50_000, 2055, datagram));
    }

    static TestPacket frame(byte[] ip) {
        return TestPacket.of(LinkType.ETHERNET, Headers.ethernet(ip));
    }

    private static byte[] specifiers(List<Value> fields) {
        return join(fields.stream().map(Value::specifier).toArray(byte[][]::new));
    }
}
