package io.flowtell.internal.capture;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Makes damaged frames and files from sound ones, the same for the same seed. */
public final class Mutator {
    /** Lengths at the edges, and the numbers that lead from one header to another. */
    private static final int[] TELLING = {
        0, 1, 4, 6, 8, 12, 17, 20, 28, 32, 41, 43, 44, 47, 51, 60, 137, 0x2000, 0x4500, 0x6000, 0x7FFF, 0x8000, 0xFFFF,
        0x0800, 0x86DD, 0x8100, 0x8847, 0x8864, 0x6558, 0x880B, 0x88BE, 0x22EB, 2152, 3544, 4754, 4789, 5247, 6081, 6635
    };

    private static final int[] LARGE = {-1, -4, Integer.MIN_VALUE, Integer.MAX_VALUE, 0x7FFFFFFC, 1 << 20, 1 << 18};

    /** A few packets in every link, tag and tunnel, whole, nested and in fragments. */
    public static final List<TestPacket> FRAMES = frames();

    private final Random random;

    public Mutator(long seed) {
        random = new Random(seed);
    }

    public <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Now and then it also has another's link type, or a wire length that is wrong. */
    public TestPacket frame(TestPacket original) {
        byte[] bytes = bytes(original.bytes(), 160);
        int linkType = random.nextInt(16) == 0 ? pick(FRAMES).linkType() : original.linkType();
        int wireLength = random.nextInt(16) == 0 ? LARGE[random.nextInt(LARGE.length)] : original.wireLength();
        return new TestPacket(original.timestampNs(), linkType, bytes, wireLength);
    }

    /** Up to four changes, each within {@code reach} bytes of the start. */
    public byte[] bytes(byte[] original, int reach) {
        byte[] bytes = original.clone();
        for (int changes = random.nextInt(5); changes > 0 && bytes.length > 0; changes--) {
            int at = random.nextInt(Math.min(reach, bytes.length));
            switch (random.nextInt(8)) {
                case 0 -> bytes[at] = (byte) random.nextInt();
                case 1 -> bytes[at] = (byte) (bytes[at] ^ (1 << random.nextInt(8)));
                case 2 -> put(bytes, at, TELLING[random.nextInt(TELLING.length)], 1);
                case 3, 4 -> put(bytes, at & ~1, TELLING[random.nextInt(TELLING.length)], 2);
                case 5 -> put(bytes, at & ~1, LARGE[random.nextInt(LARGE.length)], 4);
                case 6 -> bytes = Arrays.copyOf(bytes, at);
                default ->
                    bytes = Headers.join(
                            Arrays.copyOf(bytes, at),
                            Arrays.copyOfRange(
                                    original, random.nextInt(Math.min(reach, original.length)), original.length));
            }
        }
        return bytes;
    }

    private void put(byte[] bytes, int at, int value, int width) {
        boolean littleEndian = random.nextInt(3) == 0;
        for (int i = 0; i < width && at + i < bytes.length; i++) {
            bytes[at + i] = (byte) (value >> (8 * (littleEndian ? i : width - 1 - i)));
        }
    }

    private static List<TestPacket> frames() {
        byte[] udp = Headers.udp(1000, 53, new byte[120]);
        byte[] syn = Headers.tcp(1000, 80, 1, 0, TcpFlags.SYN, Headers.hex("0101 0402 020405b4"), new byte[0]);
        byte[] ipv4 = Headers.ip("192.0.2.1", "192.0.2.2", 17, udp);
        byte[] ipv6 = Headers.ip("2001:0:c000:201::1", "2001:db8::2", 17, udp);
        List<byte[]> packets = new ArrayList<>(List.of(
                ipv4,
                Headers.ip("192.0.2.1", "192.0.2.2", 6, syn),
                Headers.ip("192.0.2.1", "192.0.2.2", 1, Headers.icmp(8, new byte[16])),
                Headers.ip(
                        "2001:db8::1",
                        "2001:db8::2",
                        0,
                        Headers.join(Headers.hex("3300 0104 00000000 0602"), new byte[14], syn)),
                Wrapping.outer(17, Headers.udp(3544, 50_000, Headers.join(Headers.hex("0001"), new byte[19], ipv6)))));
        packets.addAll(Headers.fragments(ipv4, 7, 64));
        packets.addAll(Headers.fragments(ipv6, 7, 64));
        packets.addAll(Headers.fragments(Wrapping.named("GTP-U").outerIp(ipv6), 7, 96));
        return Wrapping.all().stream()
                .flatMap(wrapping -> packets.stream().map(wrapping::around))
                .toList();
    }
}
