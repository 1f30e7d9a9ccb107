package io.flowtell.internal.capture;

import java.io.ByteArrayOutputStream;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Builds packets from the inside out: each method wraps bytes in one more header. Checksums are left at 0. */
public final class Headers {
    private Headers() {}

    /** Around an IP packet, with a VLAN tag of each of these types. */
    public static byte[] ethernet(byte[] ip, int... tagTypes) {
        ByteBuffer header = ByteBuffer.allocate(14 + 4 * tagTypes.length).put(hex("020000000002 020000000001"));
        for (int type : tagTypes) {
            header.putChar((char) type).putChar((char) 7);
        }
        return join(header.putChar((char) (ip[0] >> 4 == 6 ? 0x86DD : 0x0800)).array(), ip);
    }

    /** IPv4 or IPv6, as the addresses are. */
    public static byte[] ip(String source, String destination, int protocol, byte[] payload) {
        byte[] from = InetAddress.ofLiteral(source).getAddress();
        byte[] to = InetAddress.ofLiteral(destination).getAddress();
        ByteBuffer header = ByteBuffer.allocate(from.length == 4 ? 12 : 8);
        if (from.length == 4) {
            header.putInt(0x45000000 | (20 + payload.length)).putInt(0x4000).putInt(64 << 24 | protocol << 16);
        } else {
            header.putInt(0x60000000).putInt(payload.length << 16 | protocol << 8 | 64);
        }
        return join(header.array(), from, to, payload);
    }

    /** Splits an IP packet without options into fragments that carry this many bytes, a multiple of 8. */
    public static List<byte[]> fragments(byte[] ip, int id, int size) {
        boolean ipv6 = ip[0] >> 4 == 6;
        byte[] header = Arrays.copyOf(ip, ipv6 ? 40 : 20);
        List<byte[]> fragments = new ArrayList<>();
        for (int start = header.length; start < ip.length; start += size) {
            byte[] part = Arrays.copyOfRange(ip, start, Math.min(start + size, ip.length));
            int offset = start - header.length;
            int more = start + size < ip.length ? 1 : 0;
            if (ipv6) {
                part = join(hex("%02x00 %04x %08x".formatted(ip[6], offset | more, id)), part);
                ByteBuffer.wrap(header).putChar(4, (char) part.length).put(6, (byte) 44);
            } else {
                ByteBuffer.wrap(header)
                        .putChar(2, (char) (20 + part.length))
                        .putInt(4, id << 16 | more << 13 | offset / 8);
            }
            fragments.add(join(header, part));
        }
        return fragments;
    }

    /** The options must fill whole words. */
    public static byte[] tcp(
            int from, int to, int sequence, int acknowledged, int flags, byte[] options, byte[] payload) {
        ByteBuffer header =
                ByteBuffer.allocate(20).putInt(from << 16 | to).putInt(sequence).putInt(acknowledged);
        return join(
                header.putInt((5 + options.length / 4) << 28 | flags << 16 | 0xFFFF)
                        .array(),
                options,
                payload);
    }

    public static byte[] udp(int from, int to, byte[] payload) {
        return join(
                ByteBuffer.allocate(8)
                        .putInt(from << 16 | to)
                        .putInt((8 + payload.length) << 16)
                        .array(),
                payload);
    }

    public static byte[] icmp(int type, byte[] payload) {
        return join(ByteBuffer.allocate(8).put((byte) type).array(), payload);
    }

    public static byte[] join(byte[]... parts) {
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(joined::writeBytes);
        return joined.toByteArray();
    }

    /** Spaces are ignored. */
    public static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    /** An address as {@link Packet} holds it. */
    public static InetAddress address(boolean ipv6, long high, long low) {
        byte[] bytes = ByteBuffer.allocate(16).putLong(high).putLong(low).array();
        try {
            return ipv6
                    ? Inet6Address.getByAddress(null, bytes, -1)
                    : InetAddress.getByAddress(Arrays.copyOfRange(bytes, 12, 16));
        } catch (UnknownHostException e) {
            throw new AssertionError(e);
        }
    }

    /** An address and port as one comparable text. */
    public static String endpoint(boolean ipv6, long high, long low, int port) {
        String host = address(ipv6, high, low).getHostAddress();
        return (ipv6 ? "[" + host + "]" : host) + ":" + port;
    }
}
