package io.flowtell.internal.state;

import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An address and a port.
 *
 * @param high the upper half of an IPv6 address; an IPv4 address is held as {@code ::ffff:a.b.c.d}
 * @param port negative for any
 */
public record Endpoint(long high, long low, int port) {
    private static final int ANY_PORT = -1;
    private static final Pattern SYNTAX = Pattern.compile("(\\d+(?:\\.\\d+){3}|\\[.+]|[^\\[]*:.*:.*)(?::(\\d{1,5}))?");

    /**
     * Reads {@code 192.0.2.7}, {@code 2001:db8::1}, {@code 192.0.2.7:443} or {@code [2001:db8::1]:443}. Never asks DNS.
     *
     * @throws IllegalArgumentException for anything else
     */
    public static Endpoint parse(String text) {
        Matcher parts = SYNTAX.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException(text);
        }
        int port = parts.group(2) == null ? ANY_PORT : Integer.parseInt(parts.group(2));
        if (port > Character.MAX_VALUE) {
            throw new IllegalArgumentException(text);
        }
        ByteBuffer address =
                ByteBuffer.wrap(InetAddress.ofLiteral(parts.group(1)).getAddress());
        return address.remaining() == Integer.BYTES
                ? new Endpoint(0, mapped(address.getInt()), port)
                : new Endpoint(address.getLong(), address.getLong(), port);
    }

    /** The lower half that stands for an IPv4 address. */
    public static long mapped(int ipv4) {
        return 0xFFFFL << 32 | Integer.toUnsignedLong(ipv4);
    }

    boolean covers(Endpoint other) {
        return high == other.high && low == other.low && (port == ANY_PORT || port == other.port);
    }

    /** As verdict rows spell it. */
    public String address(boolean ipv6) {
        if (high == 0 && low == mapped((int) low)) {
            return (ipv6 ? "::ffff:" : "") + (low >> 24 & 0xFF) + "." + (low >> 16 & 0xFF) + "." + (low >> 8 & 0xFF)
                    + "." + (low & 0xFF);
        }
        StringBuilder groups = new StringBuilder(":");
        for (int group = 0; group < 8; group++) {
            long half = group < 4 ? high : low;
            groups.append(Long.toHexString(half >>> (48 - 16 * (group & 3)) & 0xFFFF))
                    .append(':');
        }
        for (int zeros = 8; zeros > 1; zeros--) {
            int start = groups.indexOf(":0".repeat(zeros) + ":");
            if (start >= 0) {
                int end = start + 2 * zeros + 1;
                return groups.substring(Math.min(1, start), start) + "::"
                        + groups.substring(end, Math.max(end, groups.length() - 1));
            }
        }
        return groups.substring(1, groups.length() - 1);
    }
}
